from shannon_lab.cli.main import main

main()

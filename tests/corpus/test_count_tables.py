from pathlib import Path

import pytest


def write(name, text):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.parametrize(
    "table",
    [
        "a,4\nb,2\nc,2\n",
        "\ufeffLetter;N\r\na;4\r\n;\r\nb;2\r\nc;2\r\nTotal;8\r\n",
        "My counts\n\nsymbol\tcount\n,\t4.0\n a\t2\na \t2\nunseen\t0\n",
        'word,n,\n"x,1",3,\nb,2,\nc,2,\n"x,1",1,\n',
        "4,a\n2,b\n2,c\n",
        "1,a,4\n2,b,2\n3,c,2\n",
        "Counts,2024\nRank,Freq,Range,Word,Note\n1,4,9,a,x\n2,2,7,b,\n2,2,3,c,y\n",
        "Lettres\n\nlettre;effectif;part\na;4;0,5\nb;2;0,25\nc;2;0,25\n;8;1\n",
        ",first,second,count\n0,a,a,4\n1,a,b,2\n2,b,a,2\n",
        "symbol,count\n1,4\n2,2\n3,2\n",
        "10,4\n20,2\n30,2\n",
        '"\t4\n"the"\t2\nthe\t2\n',
        "word,tag,frequency,n\nrun,verb,0.5,4\nrun,noun,0.25,2\nthe,det,0.25,2\n",
        "count\n4\n2\n2\n",
        "types,count\n2,2\n1,4\n",
    ],
)
def test_a_table_of_counts_is_read_as_people_save_it(cli, table):
    assert cli.json("entropy", write("counts.csv", table), "--estimator", "plug-in")["bits"] == 1.5


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("word,n\na,ten\nb,2\n", "line 2"),
        ("word,n\na,\nb,2\n", "line 2"),
        ("a,4\nb,-2\n", "line 2"),
        ("a,0.25\nb,0.75\n", "whole number"),
        ("a\t1,200\n", "no separators"),
        ("a,0\n", "is 0"),
        (",4\n,2\n", "no symbol"),
        ("a,7,4\nb,5,2\n", "Head it 'count'"),
        ("a,1,200\nb,950\nc,800\n", "more cells"),
        ('a,1\n",5\nfoo,3\nsaid",2\nb,1\n', "quotation mark"),
        ("1,90\n2,30\n3,1\n", "--unit spectrum"),
        ("j,n_j\n1,90\n2,30\n3,12\n", "leave off the commonest"),
        ("count,types\n1,\n2,\n3,\n", "no spectrum"),
        ("", "not a table"),
    ],
)
def test_a_faulty_table_is_named(cli, table, cause):
    assert cause in cli.refusal("entropy", write("counts.csv", table))


def test_vocabulary_takes_a_spectrum(cli):
    found = cli.json("corpus", "vocabulary", write("s.tsv", "j\tn_j\n2\t30\n1\t100\n3\t10\n4\t0\n9\t1\n"))
    assert (found["predicted"], found["sd"], found["tokens"]) == (81, pytest.approx(141**0.5), 199)
    assert "line 2" in cli.refusal("corpus", "vocabulary", write("s.csv", "1,5\n1,3\n"))


@pytest.mark.parametrize(
    "table",
    [
        "1,5\n2,3\n3,1\n7,1\n",
        "5,1\n3,2\n1,3\n1,7\n",
        "Spectrum\nShare;Types;Times seen;Note\n50%;5;1;hapax\n30%;3;2;\n10%;1;3;\n10%;1;7;\n100%;10;;\n",
        "frequency,count\n7,1\n3,1\n2,3\n1,5\n",
        "word,count\na,7\nb,3\nc,2\nd,2\ne,2\nf,1\ng,1\nh,1\ni,1\nj,1\n",
    ],
)
def test_a_table_says_what_its_text_would(cli, table):
    write("t.csv", table)
    write("t.txt", "a a a a a a a b b b c c d d e e f g h i j")
    assert cli.json("corpus", "vocabulary", "t.csv") == cli.json("corpus", "vocabulary", "t.txt")
    unit = ("--unit", "spectrum") if table[0].isdigit() else ()
    assert cli.json("entropy", "t.csv", *unit) == cli.json("entropy", "t.txt", "--unit", "words")


@pytest.mark.parametrize("row", ["{word}\t{count}", "   {count} {word}"])
def test_a_table_under_another_name_is_not_counted_as_a_text(cli, row):
    write("list.txt", "\n".join(row.format(word=f"{c}ord", count=n) for n, c in enumerate("abcdefghijk", 1)))
    for command in (("entropy",), ("corpus", "laws"), ("corpus", "vocabulary")):
        assert "looks like a table" in cli.refusal(*command, "list.txt")
    assert cli.json("entropy", "list.txt", "--unit", "letters")["bits"]

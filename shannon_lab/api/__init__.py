"""The public Python API, one module an area. Its names are also offered as `shannon_lab.NAME`."""
# ruff: noqa: F403

from shannon_lab.api.corpus import *
from shannon_lab.api.estimates import *
from shannon_lab.api.lab import *
from shannon_lab.api.models import *
from shannon_lab.api.play import *
from shannon_lab.api.sharing import *
from shannon_lab.api.studies import *

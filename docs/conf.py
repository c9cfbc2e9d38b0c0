"""Sphinx's settings for the manual, which `./bootstrap docs` builds."""

import inspect
from collections.abc import Iterator
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import getLogger

import physsim
import physsim.plot

project = "libphyssim"
release = physsim.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_copy_source = False
myst_heading_anchors = 3
smartquotes_action = "D"  # dashes only: curly quotes would bend the prime in x' = -x

default_role = "py:obj"
autodoc_default_options = {"members": True, "inherited-members": "tuple,dict,int,BaseException"}
autodoc_member_order = "bysource"
napoleon_attr_annotations = False
napoleon_use_keyword = False  # it cannot take two names in one entry
autodoc_typehints = "none"  # most are ArrayLike or Any, and the text says more
toc_object_entries_show_parents = "hide"


def public_names() -> Iterator[str]:
    """Each function and class, and each member that a class has from this package."""
    for module in (physsim, physsim.plot):
        for name, value in vars(module).items():
            if name.startswith("_") or inspect.ismodule(value):
                continue
            yield f"{module.__name__}.{name}"
            for base in getattr(value, "__mro__", ()):
                if base.__module__.startswith("physsim"):
                    members = {*vars(base), *inspect.get_annotations(base)}
                    inherited = value is not base and hasattr(physsim, base.__name__)
                    for member in () if inherited else members:
                        if not member.startswith("_"):
                            yield f"{module.__name__}.{name}.{member}"


def check_reference(app: Sphinx, environment: BuildEnvironment) -> None:
    for name in sorted(set(public_names()) - environment.domains.python_domain.objects.keys()):
        getLogger(__name__).warning("%s is missing from the reference", name)


def skip_fields(app: Sphinx, what: str, name: str, value: Any, *rest: Any) -> bool | None:
    """A class's docstring describes the fields of a named tuple."""
    return str(getattr(value, "__doc__", "")).startswith("Alias for field") or None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", skip_fields)
    app.connect("env-updated", check_reference)

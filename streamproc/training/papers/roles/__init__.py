"""Roles from a dependency parse, after Ding and Chang (EMNLP 2008) and Xue (NAACL 2006)."""

from streamproc.training.papers.roles.labeller import Predicate, Role, RoleLabeller
from streamproc.training.papers.roles.storage import load

__all__ = ["Predicate", "Role", "RoleLabeller", "load"]

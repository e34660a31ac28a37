"""A capture's tree, with each page under its path."""

from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.logical_tree import build_tree
from sitegrove.analysis.page_tree import build_page_tree
from sitegrove.analysis.trails import choose_trails
from sitegrove.settings import Settings
from sketch import parents_of, path_of


class Built:
    def __init__(self, capture, method="learned"):
        given = choose_trails(capture), fold_listings(capture), build_page_tree(capture)
        self.tree, roles = build_tree(capture, *given, Settings(tree=method))
        self.paths = [path_of(capture, page) for page in range(len(roles))]
        self.parents = parents_of(capture, self.tree.parent)
        self.runners_up = parents_of(capture, self.tree.runner_up)
        self.evidence = dict(zip(self.paths, self.tree.evidence, strict=True))
        self.confidence = dict(zip(self.paths, self.tree.confidence, strict=True))
        self.roles = dict(zip(self.paths, roles, strict=True))
        self.names = dict(zip(self.paths, self.tree.names, strict=True))
        self.twins = {self.paths[a]: self.paths[b] for a, b in self.tree.translation_of.items()}

"""What pages, sections and the site are about (method, "Subjects").

`score_pages` reads the texts, once. `conclude_subjects` needs neither texts nor model, so it
can run again after each correction.
"""

from sitegrove.analysis.subjects.conclusion import conclude_subjects
from sitegrove.analysis.subjects.scoring import score_pages

__all__ = ["conclude_subjects", "score_pages"]

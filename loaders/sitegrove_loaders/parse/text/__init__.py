"""Which of a page's pieces are its main text, and what else the page says of that text.

`sheet` gathers the pieces that a reader sees, `judging` gives each its chance, and
`choice` applies the rules that hold whatever the model says.
"""

"""The one door for users' input. Whatever a file or frame holds, it takes the same steps.

opening/    a file, frame or mapping → a `Table` of cells
columns/    which column has which role, by the names in `vocabulary`
cells/      ids, numbers, times and gaps, by one rule each
interactions, lists, catalogue → the types of `data/`
"""

"""Whether a text states a relation, denies it, or only entertains it. English rules of cue and scope.

The idea is that of NegEx (Chapman et al. 2001) and ConText (Harkema et al. 2009), applied to a pair of mentions.
"""

"""From band values to the features that descriptors see."""

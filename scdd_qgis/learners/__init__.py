"""Methods that also look at other land: the unlabelled image, its clusters, or labelled classes."""

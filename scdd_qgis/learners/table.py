"""The learners' names and titles. Reading this imports neither numpy nor scikit-learn."""

from ..text import tr

UNLABELLED = {"kernel_logistic": tr("kernel logistic"), "biased_svm": tr("biased SVM")}
SUPERVISED = {
    "maximum_likelihood": tr("maximum likelihood"),
    "minimum_distance": tr("minimum distance"),
    "knn": tr("supervised k-NN"),
    "decision_tree": tr("decision tree"),
    "random_forest": tr("random forest"),
    "svm": tr("SVM"),
    "rbf_network": tr("RBF network"),
}
HYBRID = ("maximum_likelihood", "minimum_distance", "svm")
PENALTY = 2e-4

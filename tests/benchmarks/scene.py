"""All descriptors and combiners on a Landsat-sized scene, and the supervised methods beside scikit-learn."""

import os
import tempfile

import numpy as np
from helpers import read, run
from inputs import FIELD, classes_of, fields_over, finish, large_image, seconds, start_qgis
from osgeo import gdal
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

TILES = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "PREDICTOR=2"]
PEERS = {
    "maximum_likelihood": [QuadraticDiscriminantAnalysis()],
    "minimum_distance": [NearestCentroid()],
    "knn": [KNeighborsClassifier(n_jobs=-1)],
    "decision_tree": [DecisionTreeClassifier(random_state=0)],
    "random_forest": [RandomForestClassifier(n_jobs=-1, random_state=0)],
    "svm": [SVC(C=10)],
    "rbf_network": [Nystroem(n_components=54, random_state=0), RidgeClassifier()],
}


def whole_scene(side=7746):
    large_image("scene.tif", side, 7, TILES)
    fields_over("fields.gpkg", side, 40)
    training = seconds(run, "train_all", INPUT="scene.tif", TRAINING="fields.gpkg", OUTPUT="models")
    mapping = seconds(run, "classify_all", INPUT="scene.tif", MODELS="models", OUTPUT="maps")
    print(f"16 models on 60 megapixels: {training:.0f} s to train, {mapping:.0f} s to map")


def block_loop(peer, side):
    source = gdal.Open("image.tif")
    output = gdal.GetDriverByName("GTiff").Create("peer.tif", side, side, 1, options=TILES[:3])
    for row in range(0, side, 100):
        labels = peer.predict(source.ReadAsArray(0, row, side, 100).reshape(7, -1).T)
        output.WriteArray(np.uint8(labels == 1).reshape(100, side), 0, row)
    output.FlushCache()


def supervised(side=1500):
    pixels = read(large_image("image.tif", side, 7, TILES)).reshape(7, -1).T
    classes = classes_of(side).repeat(FIELD, 0).repeat(FIELD, 1)[:side, :side].ravel()
    chosen = np.random.default_rng(0).choice(len(pixels), 4000)
    labelled = {
        "TRAINING": fields_over("all.gpkg", side, 120, False),
        "CLASS_FIELD": "code",
        "CLASS_VALUE": "1",
    }
    for method, steps in PEERS.items():
        run("train_supervised", INPUT="image.tif", METHOD=method, OUTPUT="m.scdd", **labelled)
        ours = min(
            seconds(run, "classify", INPUT="image.tif", MODEL="m.scdd", OUTPUT="m.tif") for _ in range(2)
        )
        by_class = method in ("maximum_likelihood", "minimum_distance")
        peer = make_pipeline(StandardScaler(), *steps).fit(
            pixels[chosen], classes[chosen] if by_class else classes[chosen] == 1
        )
        print(
            f"{method}: {seconds(block_loop, peer, side) / ours:.1f} times scikit-learn's speed", flush=True
        )


if __name__ == "__main__":
    application = start_qgis()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        supervised()
        whole_scene()
    finish()

# QGIS_FROM=conda or QGIS_FROM=system chooses where QGIS comes from; see .tools/with-qgis.
RUN := .tools/with-qgis
PROFILE ?= default
BENCHMARKS ?= algorithms scene memory compare inventory

.PHONY: demo test lint package install benchmark

demo:
	$(RUN) python docs/demo.py

test: lint
	$(RUN) python -m pytest $(TESTS)

lint:
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports --no-logo
	$(RUN) bandit --quiet --recursive scdd_qgis

package:
	python3 .tools/plugin_folder.py zip dist

install:
	python3 .tools/plugin_folder.py link "$(PROFILE)"

benchmark:
	for script in $(BENCHMARKS); do PYTHONPATH=$(CURDIR):$(CURDIR)/tests $(RUN) python tests/benchmarks/$$script.py || exit; done

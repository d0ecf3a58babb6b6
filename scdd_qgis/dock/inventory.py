"""The inventory panel: the estimated area with its interval, and the mapped hectares by date."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from qgis.core import QgsMapLayer, QgsProject, QgsRasterLayer, QgsVectorLayer, QgsWkbTypes
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QFormLayout,
    QGroupBox,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..algorithms import layers
from ..algorithms.area import first_field, number_field
from ..algorithms.labelling import LABEL_FIELD
from ..algorithms.validation import MOST_POINTS
from ..assessment.matrix import MEASURES
from ..errors import InputError, ScddError
from ..feedback import SILENT, Feedback
from ..jobs.area import Survey, estimate_area
from ..jobs.dates import named_date
from ..jobs.rotation import Series, follow
from ..jobs.strata import STRATA
from ..raster.image import Raster
from ..raster.writer import MAP, SCORE
from ..report.area import AreaResult, area_chart, headline, in_hectares
from ..report.rotation import DATED_HEADER, TRANSITION_HEADER, RotationResult, dates_chart
from ..text import tr
from . import widgets
from .candidates import PASSING
from .charts import Chart
from .tables import Cell, Table
from .tasks import Runner

_ENTRY = "scdd", "inventory"
_ID = Qt.ItemDataRole.UserRole
_SHORT = {"PRECISION": tr("Precision"), "RECALL": tr("Recall")}
Job = Callable[..., AbstractContextManager[Any]]


class InventoryPanel(QWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__()
        self.area, self.years = AreaSection(), YearsSection()
        self._sections = {"area": self.area, "years": self.years}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(widgets.scrolling(widgets.stack(QWidget(), self.area, self.years, margin=4)))
        project = QgsProject.instance()
        for section in self._sections.values():
            section.chosen.connect(self._save)
        project.layersAdded.connect(self._added)
        for signal in (project.layersRemoved, project.readProject, project.cleared):
            signal.connect(self._refresh)
        self._added(project.mapLayers().values())

    def _added(self, added: Iterable[QgsMapLayer]) -> None:
        for layer in added:
            layer.nameChanged.connect(self._refresh)
            layer.dataChanged.connect(self._edited)
            if isinstance(layer, QgsVectorLayer):
                layer.layerModified.connect(self._edited)
                layer.updatedFields.connect(self._refresh)
        self._refresh()

    def _refresh(self, *_: object) -> None:
        try:
            saved = dict(json.loads(QgsProject.instance().readEntry(*_ENTRY, "{}")[0]))
        except (ValueError, TypeError):
            saved = {}
        for name, section in self._sections.items():
            before, choices = section.choices(), saved.get(name)
            section.offer(choices if isinstance(choices, dict) else {})
            if section.choices() != before:
                section.forget()

    def _edited(self) -> None:
        """A new label makes the figures stale."""
        for section in self._sections.values():
            if self.sender().id() in section.layer_ids():
                section.forget()

    def _save(self) -> None:
        choices = {name: section.choices() for name, section in self._sections.items()}
        QgsProject.instance().writeEntry(*_ENTRY, json.dumps(choices))


class _Section(QGroupBox):
    """Choices, a button that runs a job on them, and what it found."""

    chosen = pyqtSignal()

    def __init__(self, title: str, action: str, hint: str, choices: QWidget, *findings: QWidget) -> None:
        super().__init__(title)
        self.runner, self.chart = Runner(), Chart()
        self.hint, self.summary, self.notes = widgets.label(hint), widgets.label(), widgets.label()
        self.run_button = widgets.button(action, self.run)
        self.findings = widgets.stack(QWidget(), self.summary, self.chart, *findings, self.notes)
        start = widgets.row(None, self.run_button)
        widgets.stack(self, choices, start, self.runner, self.hint, self.findings, margin=6)
        self.forget()

    def choices(self) -> dict[str, Any]:
        raise NotImplementedError

    def offer(self, saved: dict[str, Any]) -> None:
        """List the project's layers, with the saved choices."""
        raise NotImplementedError

    def layer_ids(self) -> list[str]:
        raise NotImplementedError

    def prepare(self) -> Job:
        """Read the layers into a job that takes ``feedback``."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        raise NotImplementedError

    def changed(self, *_: object) -> None:
        self.forget()
        self.chosen.emit()

    def forget(self) -> None:
        self.result: Any = None
        self.runner.stop()
        self.findings.hide()
        self.hint.show()

    def run(self) -> None:
        self.changed()
        try:
            job = self.prepare()
        except ScddError as error:
            self.runner.say(str(error))
            return

        def work(feedback: Feedback) -> Any:
            with job(feedback=feedback) as result:
                return result

        self.runner.start(self.title(), work, self._done)

    def _done(self, result: Any) -> None:
        self.result = result
        self.present(result)
        self.notes.setText("\n".join(self.runner.warnings))
        self.hint.hide()
        self.findings.show()


class AreaSection(_Section):
    def __init__(self) -> None:
        self.strata, self.points, self.field = (widgets.narrow(QComboBox()) for _ in range(3))
        self.value, self.table = QLineEdit(placeholderText="target"), Table(sortable=False)
        form = QFormLayout(holder := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(tr("Strata"), self.strata)
        form.addRow(tr("Labelled points"), self.points)
        form.addRow(tr("Class field"), self.field)
        form.addRow(tr("Target class"), self.value)
        hint = tr("Run 'Design a validation sample' on your map and label its points. Then estimate here.")
        super().__init__(tr("Estimated area"), tr("Estimate"), hint, holder, self.table)
        self.points.currentIndexChanged.connect(lambda: self._offer_fields(""))
        for combo in (self.strata, self.points, self.field):
            combo.currentIndexChanged.connect(self.changed)
        self.value.textEdited.connect(self.changed)

    def choices(self) -> dict[str, Any]:
        combos = {"strata": self.strata, "points": self.points, "field": self.field}
        return {name: combo.currentData() for name, combo in combos.items()} | {"value": self.value.text()}

    def offer(self, saved: dict[str, Any]) -> None:
        """With no choice saved, our own strata and sample are chosen, the top ones if there are several."""
        points = [layer for layer in _layers() if _holds_points(layer)]
        for combo, name, offered, is_ours in (
            (self.strata, "strata", _maps(), lambda layer: _peek(layer, _kind) == STRATA.name),
            (self.points, "points", points, lambda layer: layers.is_stratified(layer.fields().names())),
        ):
            chosen = saved.get(name)
            if chosen not in [layer.id() for layer in offered]:
                chosen = next((layer.id() for layer in offered if is_ours(layer)), "")
            widgets.refill(combo, [("", ""), *((layer.name(), layer.id()) for layer in offered)], chosen)
        self._offer_fields(saved.get("field"))
        self.value.setText(str(saved.get("value", "")))

    def _offer_fields(self, chosen: object) -> None:
        layer = QgsProject.instance().mapLayer(self.points.currentData())
        names = layer.fields().names() if layer else []
        chosen = chosen if chosen in names else first_field(names, LABEL_FIELD)
        widgets.refill(self.field, [(name, name) for name in ["", *names]], chosen)

    def layer_ids(self) -> list[str]:
        return [self.strata.currentData(), self.points.currentData()]

    def prepare(self) -> Job:
        project = QgsProject.instance()
        strata, points = map(project.mapLayer, self.layer_ids())
        if strata is None or points is None:
            raise InputError(tr("Choose the strata raster and the labelled points."))
        if points.featureCount() > MOST_POINTS:  # They are read here, to include labels not yet saved.
            raise InputError(
                tr("For more than {most:,} points, use 'Estimate area' in the toolbox.", most=MOST_POINTS)
            )
        labels, names = (
            layers.read_shapes(points, "", field, strata.crs(), project.transformContext(), SILENT)
            for field in (self.field.currentData(), number_field(points.fields().names()))
        )
        return partial(
            estimate_area, Survey(layers.raster_source(strata), labels, self.value.text(), names.classes)
        )

    def present(self, result: AreaResult) -> None:
        self.summary.setText(headline(result))
        self.chart.plot(partial(area_chart, result))
        rows = [_hectare_cells([tr("Estimated area (ha)"), *_value_and_limits(result.area)])]
        rows += [_hectare_cells([tr("Mapped area (ha)"), result.mapped_ha, None, None])]
        rows += [
            [_SHORT.get(name, MEASURES[name]), *_value_and_limits(value)]
            for name, value in result.accuracies.items()
        ]
        self.table.fill([tr("Measure"), tr("Value"), tr("95 % low"), tr("95 % high")], rows)


class YearsSection(_Section):
    def __init__(self) -> None:
        self.maps, self.table, self.transitions = QTableWidget(0, 2), Table(), Table()
        self.maps.setHorizontalHeaderLabels([tr("Map"), tr("Date")])
        self.maps.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.maps.verticalHeader().hide()
        self.maps.verticalHeader().setDefaultSectionSize(self.maps.fontMetrics().height() + 6)
        self.maps.setFixedHeight(7 * self.maps.verticalHeader().defaultSectionSize())
        self.maps.setWordWrap(False)
        hint = tr(
            "Tick a map for each date. Double-click a date to type a year or a day, such as 2021-06-30."
        )
        title = tr("Mapped area by date")
        super().__init__(title, tr("Measure"), hint, self.maps, self.table, self.transitions)
        self.maps.itemChanged.connect(self.changed)

    def choices(self) -> dict[str, Any]:
        """Return the ticked layers' dates, by layer."""
        rows = [(self.maps.item(row, 0), self.maps.item(row, 1)) for row in range(self.maps.rowCount())]
        return {
            name.data(_ID): date.text() for name, date in rows if name.checkState() == Qt.CheckState.Checked
        }

    def offer(self, saved: dict[str, Any]) -> None:
        maps = [layer for layer in _maps() if _peek(layer, _kind) in ("", MAP.name, SCORE.name)]
        self.maps.blockSignals(True)
        self.maps.setRowCount(len(maps))
        for row, layer in enumerate(maps):
            name = QTableWidgetItem(layer.name())
            name.setData(_ID, layer.id())
            name.setToolTip(widgets.tooltip(layer.name()))
            name.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            name.setCheckState(Qt.CheckState.Checked if layer.id() in saved else Qt.CheckState.Unchecked)
            self.maps.setItem(row, 0, name)
            self.maps.setItem(
                row, 1, QTableWidgetItem(str(saved.get(layer.id()) or _peek(layer, named_date)))
            )
        self.maps.blockSignals(False)

    def layer_ids(self) -> list[str]:
        return list(self.choices())

    def prepare(self) -> Job:
        dates = self.choices()
        maps = [layers.raster_source(QgsProject.instance().mapLayer(key)) for key in dates]
        if undated := [source.name for source, date in zip(maps, dates.values()) if not date.strip()]:
            raise InputError(tr("Type the date of {name} beside it.", name=undated[0]))
        return partial(follow, Series(maps, ", ".join(dates.values())))

    def present(self, result: RotationResult) -> None:
        text = tr(
            "From {first} to {second}: {kept_ha:,.2f} ha mapped as kept, {new_ha:,.2f} ha as new and "
            "{left_ha:,.2f} ha as left. Mapped areas include the maps' errors.",
            **result.transitions[-1]._asdict(),
        )
        self.summary.setText(text)
        self.chart.plot(partial(dates_chart, result))
        self.table.fill(DATED_HEADER, [*map(_hectare_cells, result.by_date)])
        self.transitions.fill(TRANSITION_HEADER, [*map(_hectare_cells, result.transitions)])


def _layers() -> list[QgsMapLayer]:
    """Return the usable layers, from the top of the legend down."""
    project = QgsProject.instance()
    order = project.layerTreeRoot().findLayerIds()
    usable = [
        layer
        for layer in project.mapLayers().values()
        if layer.isValid() and not layer.customProperty(PASSING)
    ]
    return sorted(usable, key=lambda layer: order.index(layer.id()) if layer.id() in order else -1)


def _maps() -> list[QgsRasterLayer]:
    rasters = [layer for layer in _layers() if isinstance(layer, QgsRasterLayer)]
    return [layer for layer in rasters if layer.providerType() == "gdal" and layer.bandCount() == 1]


def _holds_points(layer: QgsMapLayer) -> bool:
    return (
        isinstance(layer, QgsVectorLayer) and layer.geometryType() == QgsWkbTypes.GeometryType.PointGeometry
    )


def _kind(raster: Raster) -> str:
    return raster.metadata.get("SCDD_KIND", "")


def _peek(layer: QgsRasterLayer, look: Callable[[Raster], str]) -> str:
    """A file that cannot be read is still offered: its error is shown if it is used."""
    try:
        with Raster(layers.raster_source(layer)) as raster:
            return look(raster)
    except ScddError:
        return ""


def _value_and_limits(estimate: Any) -> list[Any]:
    return [estimate.value, estimate.low, estimate.high]


def _hectare_cells(row: Sequence[Any]) -> list[Any]:
    return [Cell(v, str(text)) if isinstance(v, float) else v for v, text in zip(row, in_hectares(row))]

"""Reads a run's fields with VTK's own reader. Usage: check_fields.py CHECK FOLDER [NUMBER]..."""
import csv
import sys
from math import cos, isclose, prod, sin, sqrt
from xml.etree import ElementTree

from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkFiltersParallel import vtkIntegrateAttributes
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader


def through(stage, data):
    stage.SetInputData(data)
    stage.Update()
    return stage.GetOutput()


def read_series(folder, name):
    series = []
    for entry in ElementTree.parse(f"{folder}/{name}.pvd").iter("DataSet"):
        reader = vtkXMLUnstructuredGridReader()
        reader.SetFileName(f"{folder}/{entry.get('file')}")
        reader.Update()
        assert reader.GetOutput().GetNumberOfCells() > 0
        series.append((float(entry.get("timestep")), reader.GetOutput()))
    return series


def values(grid, name):
    array = grid.GetCellData().GetArray(name)
    read = array.GetTuple if array.GetNumberOfComponents() > 1 else array.GetTuple1
    return [read(cell) for cell in range(grid.GetNumberOfCells())]


def sizes(grid):
    measure = ["Length", "Area", "Volume"][grid.GetCell(0).GetCellDimension() - 1]
    return values(through(vtkCellSizeFilter(), grid), measure)


def centres(grid):
    points = through(vtkCellCenters(), grid)
    return [points.GetPoint(cell) for cell in range(grid.GetNumberOfCells())]


def close(a, b):
    return isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)


def box(folder, volume, skin, *types):
    """A box with boundaries all round, which holds cells of the given VTK types. Scalar 6 is y."""
    grid = read_series(folder, "volume")[-1][1]
    assert {grid.GetCellType(cell) for cell in range(grid.GetNumberOfCells())} == set(types)
    assert min(sizes(grid)) > 0 and close(sum(sizes(grid)), volume)
    if grid.GetCell(0).GetCellDimension() == 3:  # unmerged points would expose inner faces
        assert close(sum(sizes(through(vtkDataSetSurfaceFilter(), grid))), skin)

    with open(f"{folder}/history.csv") as file:
        last = list(csv.DictReader(file))[-1]
    mass = sum(size * density for size, density in zip(sizes(grid), values(grid, "density")))
    assert close(mass / volume, float(last["mass"]))

    masses = zip(sizes(grid), values(grid, "density"), values(grid, "scalar_6"))
    assert close(sum(map(prod, masses)) / volume, float(last["scalar_6_mass"]))

    surface = read_series(folder, "surface")[-1][1]
    assert close(sum(sizes(surface)), skin)
    names = surface.GetFieldData().GetAbstractArray("boundary_names")
    with open(f"{folder}/surface.csv") as file:
        rows = list(csv.DictReader(file))
    columns = (values(surface, name) for name in ("boundary", "cp", "cf", "scalar_6"))
    faces = zip(rows, sizes(surface), centres(surface), *columns, strict=True)
    for row, size, centre, boundary, cp, cf, scalar in faces:
        assert float(row["scalar_6"]) == scalar and abs(scalar - centre[1]) < 0.1
        assert row["boundary"] == names.GetValue(int(boundary))
        assert close(float(row["area"]), size) and close(float(row["x"]), centre[0])
        assert float(row["cp"]) == cp and float(row["cf_x"]) == cf[0]


def integral(folder, volume):
    """A mesh with prisms, through the filters behind ParaView's Cell Size and Integrate Variables."""
    grid = read_series(folder, "volume")[-1][1]
    point_counts = set()
    for index in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(index)
        point_counts.add(len({cell.GetPointId(corner) for corner in range(cell.GetNumberOfPoints())}))
    assert 6 in point_counts
    assert min(sizes(grid)) > 0 and close(sum(sizes(grid)), volume)
    assert close(values(through(vtkIntegrateAttributes(), grid), "Volume")[0], volume)


def vortex(folder, mach):
    """The Taylor-Green vortex as it starts."""
    grid = read_series(folder, "volume")[0][1]
    columns = (values(grid, name) for name in ("velocity", "temperature", "mach", "q_criterion"))
    for (x, y, z), velocity, temperature, local_mach, q in zip(centres(grid), *columns):
        u, v = sin(x) * cos(y) * cos(z), -cos(x) * sin(y) * cos(z)
        assert abs(velocity[0] - u) < 0.04 and abs(velocity[1] - v) < 0.04
        assert abs(temperature - 1) < 0.01
        assert abs(local_mach - mach * sqrt(u * u + v * v)) < 0.04 * mach
        assert abs(q - cos(z) ** 2 * ((sin(x) * sin(y)) ** 2 - (cos(x) * cos(y)) ** 2)) < 0.1


def averages(folder, first_step):
    """Against the fields of every step."""
    series = read_series(folder, "volume")[int(first_step) :]
    assert len(series) > 2 and not series[0][1].GetCellData().HasArray("mean_density")
    times = [time for time, _ in series]
    weights = [(end - start) / (times[-1] - times[0]) for start, end in zip(times, times[1:])]

    def mean(samples):
        return sum(weight * sample for weight, sample in zip(weights, samples))

    def covariance(first, second):
        return mean(a * b for a, b in zip(first, second)) - mean(first) * mean(second)

    def in_time(name):
        return zip(*(values(grid, name) for _, grid in series[1:]))

    def stored(name):
        return values(series[-1][1], name)

    for name in ("density", "pressure", "scalar_1", "scalar_2"):
        assert all(close(mean(a), b) for a, b in zip(in_time(name), stored(f"mean_{name}")))
    for name in ("pressure", "scalar_1", "scalar_2"):
        samples = zip(in_time(name), stored(f"{name}_variance"))
        assert all(close(covariance(a, a), variance) for a, variance in samples)
    velocities = zip(in_time("velocity"), stored("mean_velocity"), stored("velocity_covariance"))
    for samples, means, products in velocities:
        u, v, w = zip(*samples)
        assert all(close(mean(a), b) for a, b in zip((u, v, w), means))
        pairs = ((u, u), (v, v), (w, w), (u, v), (v, w), (u, w))
        assert all(close(covariance(*pair), product) for pair, product in zip(pairs, products))


if __name__ == "__main__":
    check = {"box": box, "integral": integral, "vortex": vortex, "averages": averages}[sys.argv[1]]
    check(sys.argv[2], *map(float, sys.argv[3:]))

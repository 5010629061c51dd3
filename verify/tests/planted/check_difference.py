"""Reads a difference field with VTK's own reader. Usage: check_difference.py FILE CELL X Y"""
import sys
from math import isclose

from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

reader = vtkXMLUnstructuredGridReader()
reader.SetFileName(sys.argv[1])
reader.Update()
grid = reader.GetOutput()
cell, x, y = int(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4])


def nonzero(name):
    array = grid.GetCellData().GetArray(name)
    return {i: array.GetTuple1(i) for i in range(grid.GetNumberOfCells()) if array.GetTuple1(i)}


assert nonzero("kernel_ulp") == {cell: 1}
assert nonzero("cell")[cell] == cell
bounds = grid.GetCell(cell).GetBounds()
assert isclose(bounds[0] + bounds[1], 2 * x) and isclose(bounds[2] + bounds[3], 2 * y)
differences = [nonzero(name) for name in ("density", "momentum_x", "momentum_y", "energy")]
assert set(nonzero("state_ulp")) == set().union(*differences)
assert 0 < max(abs(value) for field in differences for value in field.values()) < 1e-14

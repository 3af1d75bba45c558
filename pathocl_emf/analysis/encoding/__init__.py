"""OCL over a bounded number of objects, as formulas for z3."""

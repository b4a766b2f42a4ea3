"""Takes a few steps with a tiny box of water, with PME, on OpenMM's OpenCL platform."""

import glob

import openmm
from openmm import app, unit

for folder in glob.glob("/usr/lib/*/openmm/plugins"):
    openmm.Platform.loadPluginsFromDirectory(folder)

forces = app.ForceField("tip3p.xml")
box = app.Modeller(app.Topology(), [])
box.addSolvent(forces, boxSize=openmm.Vec3(1.3, 1.3, 1.3) * unit.nanometer)
system = forces.createSystem(box.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.6 * unit.nanometer)
integrator = openmm.VerletIntegrator(0.5 * unit.femtosecond)
context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"))
context.setPositions(box.positions)
integrator.step(5)
energy = context.getState(getEnergy=True).getPotentialEnergy()
# Later digits depend on the order of sums.
print(f"energy {energy.value_in_unit(unit.kilojoule_per_mole):.3g}")

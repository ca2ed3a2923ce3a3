"""Prints dynasor.dat: the glass's total structure factors, from sums over its wave vectors."""

import tempfile
from pathlib import Path

import numpy as np
from dynasor import Trajectory, compute_static_structure_factors, get_spherical_qpoints
from dynasor.logging_tools import set_logging_level
from dynasor.post_processing import NeutronScatteringLengths, XRayFormFactors, get_weighted_sample

SHARES = {"Si": 1 / 3, "O": 2 / 3}
WIDTH = 0.3


def main(dump: Path) -> None:
    set_logging_level("ERROR")
    trajectory = Trajectory(
        str(dump),
        "lammps_mdanalysis",
        {"Si": list(range(216)), "O": list(range(216, 648))},
        length_unit="Angstrom",
        time_unit="fs",
        frame_stop=2,
    )
    vectors = get_spherical_qpoints(trajectory.cell, q_max=9.5, q_min=0.1)
    sample = compute_static_structure_factors(trajectory, vectors)
    q = np.linalg.norm(vectors, axis=1)
    places = np.arange(1.5, 8.1, 0.25)
    columns = [places]
    for weights in (NeutronScatteringLengths(list(SHARES)), XRayFormFactors(list(SHARES))):
        intensity = get_weighted_sample(sample, weights).Sq.real.ravel()
        f = {name: np.real([weights.get_weight_coh(name, each) for each in q]) for name in SHARES}
        mean, square = (sum(SHARES[name] * f[name] ** n for name in SHARES) for n in (1, 2))
        s = 1 + (intensity - square) / mean**2
        near = np.exp(-0.5 * ((q - places[:, np.newaxis]) / WIDTH) ** 2)
        columns.append(near @ s / near.sum(axis=1))
    print(
        "# Q (1/Å), and S(Q) for neutrons and X-rays, of the first two frames. Each is a mean over"
    )
    print(f"# the cell's wave vectors, weighted by a Gaussian in |q| - Q of width {WIDTH}.")
    for row in zip(*columns, strict=True):
        print("{:.2f} {:.4f} {:.4f}".format(*row))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # That reader does not know the two lines that name the units.
        plain = Path(folder, "glass.dump")
        plain.write_text(Path("glass.lammpstrj").read_text().split("\n", 2)[2])
        main(plain)

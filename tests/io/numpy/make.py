"""Saves the files in this folder with NumPy itself. Run it here; the tests need only its output."""

import numpy as np

rows = np.arange(12).reshape(3, 4)
signed = rows * 3 - 7
for code in ["f2", "f4", "f8"]:
    np.save(f"{code}.npy", (signed / 4).astype("<" + code))
    np.save(f"{code}-big-endian.npy", (signed / 4).astype(">" + code))
for size in [1, 2, 4, 8]:
    np.save(f"i{size}.npy", signed.astype(f"<i{size}"))
    np.save(f"u{size}.npy", (rows * 20).astype(f"<u{size}"))
np.save("fortran.npy", np.asfortranarray(signed / 4))
np.save("fortran-3d.npy", np.asfortranarray((signed / 4).reshape(2, 3, 2)))
for major in [2, 3]:
    with open(f"version-{major}.npy", "wb") as file:
        np.lib.format.write_array(file, signed / 4, version=(major, 0))
np.save("no-rows.npy", np.zeros((0, 4)))

np.save("complex.npy", rows.astype(complex))
np.save("records.npy", np.zeros(3, dtype=[(name, "f4") for name in ["x", "y", "vx", "vy"]]))
np.save("text.npy", rows.astype("U2"))
np.savez("archive.npz", start=rows.astype("f4"))

"""Just past and far past each limit in docs/scenes.md, billow names it, in 1 GB of memory."""

import json
import pathlib
import re
import resource
import struct
import unittest

from harness import Case


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))


def gltf_of(triangles, uri):
    """The JSON of one mesh, whose buffer takes 36 bytes a triangle."""
    size = 36 * triangles
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * triangles, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": size}],
        "buffers": [{"byteLength": size} | ({"uri": uri} if uri else {})],
    }).encode().ljust(1024)


class Limits(Case):
    def refuse(self, cause, scene, *words, status=2):
        pathlib.Path("large.yaml").write_text(scene)
        printed = self.billow("run large.yaml", *words, status=status, preexec_fn=cap_memory)
        self.assertIn(cause, printed)
        return printed

    def test_scenes(self):
        for limit, cause, scene in [
            (16 << 20, "limit of 16777216 bytes", lambda n: "#" * n),
            (1500000, "limit of 1,500,000 keys and values", lambda n: "- 1\n" * (n - 1)),
            (32, "limit of 32 levels", lambda n: "[" * n + "]" * n),
            (4095, "limit of 4,095 bytes", lambda n: "name: " + "a" * n),
            (1000, "limit of 1,000 anchors", lambda n: "- &a 1\n" * n),
            (10000, "limit of 10,000 aliases", lambda n: "- &a 1\n" + "- *a\n" * n),
            (255, "limit of 255 obstacles", lambda n: "obstacles:\n" + "- {}\n" * n),
            (1024, "limit of 1024 emitters", lambda n: "emitters:\n" + "- {}\n" * n),
            (1024, "limit of 1024 probes", lambda n: "probes:\n" + "- {}\n" * n),
            (100000, "limit of 100000 keyframes",
             lambda n: "emitters:\n- keyframes:\n" + "  - {}\n" * n),
            (1000000, "limit of 1000000 steps", lambda n: f"time: {{fps: 1, dt: {1 / n}}}"),
            (16384, "from 2 to 16384", lambda n: f"domain: {{resolution: {n}}}"),
        ]:
            for count in [limit + 1, max(2 * limit, 100000)]:
                with self.subTest(cause, count=count):
                    self.refuse(cause, scene(count))

    def test_aliases_cannot_multiply_a_list(self):
        self.refuse("limit of 100000 keyframes",
                    "emitters:\n- &a {keyframes: [" + "{}, " * 1000 + "]}\n" + "- *a\n" * 1000)

    def test_options(self):
        self.refuse("limit of 1000 settings", "{}", *["--set=time.fps=1"] * 1001)
        for size in ["16385x1", "1x99999999999"]:
            self.refuse("1 to 16384 pixels", "{}", "--export=png", f"--size={size}")

    def test_a_fast_flow_cannot_make_a_frame_endless(self):
        self.refuse("more than 1000000 steps", pathlib.Path("smoke.yaml").read_text(),
                    "--set=time.fps=1e-6", status=1)

    def test_triangles(self):
        def refuse_mesh(name):
            self.refuse("limit of 10,000,000 triangles",
                        f"domain: {{resolution: 8}}\nobstacles: [{{shape: mesh, file: {name}}}]")

        for count in [10000001, 40000000]:
            with open("a.stl", "wb") as file:
                file.write(bytes(80) + struct.pack("<I", count))
                file.truncate(84 + 50 * count)
            refuse_mesh("a.stl")
            with open("a.ply", "wb") as file:
                file.write(b"ply\nformat binary_little_endian 1.0\nelement face %d\n" % count)
                file.truncate(30 * count)
            refuse_mesh("a.ply")
            with open("a.glb", "wb") as file:
                file.write(struct.pack("<4sIII4s1024sI4s", b"glTF", 2, 1052 + 36 * count, 1024, b"JSON",
                                       gltf_of(count, None), 36 * count, b"BIN"))
                file.truncate(1052 + 36 * count)
            refuse_mesh("a.glb")
            with open("a.bin", "wb") as file:
                file.truncate(36 * count)
            pathlib.Path("a.gltf").write_bytes(gltf_of(count, "a.bin"))
            refuse_mesh("a.gltf")
        pathlib.Path("a.obj").write_text("v 0 0 0\n" + "f 1 1 1 1 1 1\n" * 2500001)
        refuse_mesh("a.obj")

    def test_a_grid_that_does_not_fit_names_one_that_does(self):
        if " GPU " in self.billow("devices"):
            self.skipTest("the cap does not bind a GPU")
        scene = pathlib.Path("smoke.yaml").read_text()
        self.refuse("the largest that fits", scene, "--resolution=16384")
        printed = self.refuse("needs", scene, "--resolution=600", status=1)
        largest = re.search(r"the largest that fits is (\d+)", printed)[1]
        self.billow(f"run smoke.yaml --steps 1 --resolution {largest}", preexec_fn=cap_memory)


if __name__ == "__main__":
    unittest.main()

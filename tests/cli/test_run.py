"""The command line, the stats file and the report of forces."""

import json
import os
import pathlib
import pty
import re
import subprocess
import unittest

import numpy as np
from harness import Case, attribute, column, fields, rows


class Commands(Case):
    def test_listings(self):
        self.assertRegex(self.billow("devices"), r"0  [CG]PU .*")
        self.assertIn("plume", self.billow("scenes"))
        self.assertIn("emitters:", self.billow("scenes plume"))
        self.assertIn("'smog'", self.billow("scenes smog", status=2))
        self.assertRegex(self.billow("--version"), r"^billow \d+\.\d+")
        self.assertIn("billow run SCENE", self.billow("--help"))
        self.assertEqual(self.billow("help run"), self.billow("run --help"))

    def test_a_file_that_hides_a_built_in_scene_is_named(self):
        pathlib.Path("plume").write_bytes(b"\x7fELF")
        self.assertIn("./plume hides the built-in scene", self.billow("run plume", status=2))

    def test_narrow_emitters_get_one_warning(self):
        wicks = ["--set=emitters.+={radius: 0.01}", "--set=emitters.+={radius: 0.005}"]
        printed = self.billow("run smoke.yaml --steps 0", *wicks)
        self.assertEqual(re.findall("emitters.* narrower", printed),
                         ["emitters.2, like 1 more, is narrower"])

    def test_a_resumed_run_names_what_changed(self):
        self.billow("run smoke.yaml --steps 0 --set fluid.fading=2 --checkpoint c.h5")
        for setting, change in [("fading=3", 'has "fading: 3" in place of "fading: 2"'),
                                ("mass_density=2", 'now has "mass_density: 2"'),
                                ("fading=0", 'no longer has "fluid:"')]:
            self.assertIn(change, self.billow(f"run --resume c.h5 --steps 0 --set fluid.{setting}"))

    def test_bench_times_each_workload_at_the_size_asked_and_leaves_no_file(self):
        before = sorted(os.listdir())
        names = "plume create read write resize save load vtkhdf"
        printed = self.billow(f"bench {names} --sizes 20x15x10 --draft 8 --from 0.1 --steps 1 --json")
        results = json.loads(printed[printed.index("{"):])["results"]
        self.assertEqual([result["workload"] for result in results], names.split())
        self.assertEqual({tuple(result["grid"]) for result in results}, {(20, 15, 10)})
        self.assertEqual({result["bytes_per_cell"] > 40 for result in results}, {True})
        self.assertLessEqual(results[0]["divergence"], 1e-3)
        self.assertEqual(sorted(os.listdir()), before)

    def test_every_option_is_documented(self):
        checkout = pathlib.Path(__file__).resolve().parents[2]
        if not (checkout / "docs").exists():
            self.skipTest("the checkout is elsewhere")
        helps = self.billow("run --help") + self.billow("view --help")
        options = set(re.findall(r"^ +(--[a-z-]+)", helps, re.M)) - {"--usage"}
        self.assertGreater(len(options), 30)
        for page in ["docs/command-line.md", "app/billow.1"]:
            text = (checkout / page).read_text().replace("\\-", "-")
            self.assertEqual([option for option in options if option not in text], [], page)

    def test_bad_input_exits_with_2_and_writes_nothing(self):
        for words, cause in [
            ("", "name a scene"),
            ("absent.yaml --out out", "absent.yaml"),
            ("smoke.yaml --steps -1", "--steps"),
            ("smoke.yaml --steps 1.5", "--steps"),
            ("smoke.yaml --until nan", "--until"),
            ("smoke.yaml --steps 1 --until 1", "not both"),
            ("smoke.yaml --resize 5", "STEP:RESOLUTION"),
            ("smoke.yaml --resize 5:8 --resize 5:9", "twice"),
            ("smoke.yaml --resize 5:1000000", "--resize"),
            ("smoke.yaml --export png,gif", "'gif'"),
            ("smoke.yaml --size 0x10", "--size"),
            ("smoke.yaml --sheet-size 1000", "power of two"),
            ("smoke.yaml --set fluid.viscocity=1 --out out", "viscosity"),
            ("smoke.yaml --continue", "--out or --checkpoint"),
            ("smoke.yaml --colour", "--colour"),
            ("--resume smoke.yaml", "smoke.yaml"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.billow(f"run {words}", status=2))
        self.assertEqual(sorted(os.listdir()), ["fire.yaml", "smoke.yaml", "tunnel.yaml"])

    def test_a_name_that_cannot_be_saved_is_refused_before_simulating(self):
        odd = os.fsdecode(b"caf\xe9")
        os.mkdir(odd)
        pathlib.Path(odd, "part.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        pathlib.Path(odd, "a.yaml").write_text("obstacles: [{shape: mesh, file: part.obj}]")
        os.rename("smoke.yaml", f"{odd}.yaml")
        before = sorted(os.listdir())
        for scene in [f"{odd}.yaml", f"{odd}/a.yaml"]:
            for words in ["--out out", "--checkpoint c.h5"]:
                printed = self.billow(f"run {scene} {words}", status=2, errors="surrogateescape")
                self.assertRegex(printed, f"^billow: .*{odd}.* is not UTF-8")
        self.assertEqual(sorted(os.listdir()), before)
        self.billow(f"run {odd}.yaml --steps 1")

    def test_a_missing_driver_or_device_says_what_to_install(self):
        rest = {k: v for k, v in os.environ.items() if not k.startswith("OCL_ICD")}
        os.mkdir("empty")
        for lacking, cause in [({"OCL_ICD_VENDORS": "empty"}, "no OpenCL driver"),
                               ({"OCL_ICD_VENDORS": "pocl.icd", "POCL_DEVICES": "none"},
                                "no (device|OpenCL driver)")]:
            printed = self.billow("run smoke.yaml", status=1, env=rest | lacking)
            self.assertRegex(printed, cause + r"\. Install pocl-opencl-icd")

    def test_a_cpu_is_announced_and_never_stands_in_for_a_gpu(self):
        if " GPU " in self.billow("devices") or "BILLOW_TEST_DEVICE" in os.environ:
            self.skipTest("there is a GPU, or a chosen device")
        self.assertIn("nvidia-opencl-icd", self.billow("run smoke.yaml --steps 0"))
        refused = subprocess.run(self.command("run smoke.yaml --device gpu"), capture_output=True)
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn(b"GPU", refused.stderr)

    def test_without_a_display_it_renders_to_a_fresh_folder(self):
        os.mkdir("billow-plume")
        blind = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        process = self.start("", env=blind)
        self.wait_for(process, pathlib.Path("billow-plume-2/plume.0001.png").exists)
        process.terminate()
        self.assertIn("billow-plume-2", process.communicate()[0])
        self.assertTrue(os.path.exists("billow-plume-2/plume.0001.png"))
        self.assertEqual(os.listdir("billow-plume"), [])

    def test_progress_shows_only_on_a_terminal(self):
        self.assertNotIn("left", self.billow("run smoke.yaml"))
        ours, theirs = pty.openpty()
        subprocess.run(self.command("run smoke.yaml"), stdout=subprocess.DEVNULL, stderr=theirs)
        self.assertRegex(os.read(ours, 1 << 16).decode(), r"\[[# ]+\] +\d+% +\d+:\d\d:\d\d left")
        os.close(ours)
        os.close(theirs)


class Stats(Case):
    def test_stats_agree_with_the_checkpoint(self):
        printed = self.billow("run smoke.yaml --steps 9 --stats s.csv --checkpoint c.h5 --profile")
        self.assertRegex(printed, r"(?s)Device .*24 x 18 x 21.*Memory .*Launches")
        self.assertTrue(pathlib.Path("s.csv").read_text().startswith(
            "step,time,dt,cfl,mass,kinetic_energy,divergence,pressure_iterations,step_ms"))
        np.testing.assert_array_equal(column("s.csv", "step"), np.arange(1, 10))
        np.testing.assert_allclose(np.cumsum(column("s.csv", "dt")), column("s.csv", "time"), 1e-12)
        self.assertEqual(attribute("c.h5", "step"), 9)
        self.assertEqual(attribute("c.h5", "format_version"), 1)
        saved = fields("c.h5")
        shapes = {"density": (21, 18, 24), "temperature": (21, 18, 24), "u": (21, 18, 25),
                  "v": (21, 19, 24), "w": (22, 18, 24)}
        for name, shape in shapes.items():
            self.assertEqual((saved[name].shape, saved[name].dtype), (shape, np.float32))
        mass = saved["density"].sum(dtype=float) * attribute("c.h5", "cell_size") ** 3
        np.testing.assert_allclose(column("s.csv", "mass")[-1], mass, 1e-6)
        self.assertEqual(saved["temperature"][-1, -1, 0], 293)

    def test_until_lands_on_the_time(self):
        self.billow("run smoke.yaml --until 0.37 --stats s.csv")
        self.assertAlmostEqual(column("s.csv", "time")[-1], 0.37, 12)

    def test_resize_follows_its_step(self):
        self.billow("run smoke.yaml --steps 4 --resize 4:40 --resize 2:16 --stats s.csv "
                    "--checkpoint c.h5")
        density = fields("c.h5")["density"]
        self.assertEqual(density.shape, (35, 30, 40))
        np.testing.assert_allclose(density.sum() * 0.03**3, column("s.csv", "mass")[-1], 1e-3)

    def test_stats_can_go_to_a_pipe(self):
        self.assertRegex(self.billow("run smoke.yaml --steps 2 --stats /dev/stdout"),
                         r"(?ms)^step,time.*^1,.*^2,")


class Forces(Case):
    @staticmethod
    def figure(printed, label):
        return float(re.search(label + r" +([-+.e\d]+)", printed).group(1))

    def test_coefficients_follow_from_the_stats(self):
        printed = self.billow("run tunnel.yaml --set time.settle=0.123 --stats s.csv")
        end = column("s.csv", "time")
        weights = np.clip(end - 0.123, 0, column("s.csv", "dt"))
        mean = np.average(column("s.csv", "ball_fx"), weights=weights)
        area = self.figure(printed, "reference area")
        self.assertGreater(mean, 0)
        np.testing.assert_allclose(self.figure(printed, "mean force"), mean, 1e-5)
        np.testing.assert_allclose(area, np.pi * 0.2**2, 0.1)
        np.testing.assert_allclose(self.figure(printed, "drag coefficient"),
                                   mean / (0.5 * 1.5 * 2**2 * area), 1e-4)
        np.testing.assert_allclose(self.figure(printed, "Reynolds number"), 80, 1e-3)
        np.testing.assert_allclose(self.figure(printed, "blockage"), 100 * area, 1e-2)
        self.assertEqual(self.figure(printed, "cells across"), 6.4)
        self.assertLess(abs(self.figure(printed, "lift coefficient")), 0.01)
        np.testing.assert_allclose(column("s.csv", "inlet_u"), 2, 0.05)
        self.assertIn("inlet_temperature", rows("s.csv")[0])

    def test_the_speed_is_relative_to_the_body(self):
        printed = self.billow("run tunnel.yaml --frames 2 --set obstacles.0.move=[0.5,0,0]")
        self.assertEqual(self.figure(printed, "reference speed"), 1.5)

    def test_means_survive_a_resume(self):
        whole = self.billow("run tunnel.yaml --stats whole.csv")
        self.billow("run tunnel.yaml --frames 6 --checkpoint c.h5 --stats s.csv")
        resumed = self.billow("run --resume c.h5 --stats s.csv")
        self.assertEqual(rows("s.csv"), rows("whole.csv"))
        self.assertIn("from 0.2 s to 0.4 s", resumed)
        self.assertEqual(self.figure(resumed, "mean force"), self.figure(whole, "mean force"))


if __name__ == "__main__":
    unittest.main()

"""A build without MPI, under a launcher: launch_test.py PROGRAM"""

import os
import unittest

from processes import GOFR, ProcessTest


class WithoutMpi(ProcessTest):
    def test_the_first_process_warns_that_each_does_the_whole_job(self) -> None:
        for environment, warns in (
            ({"OMPI_COMM_WORLD_SIZE": "3", "OMPI_COMM_WORLD_RANK": "0"}, True),
            ({"OMPI_COMM_WORLD_SIZE": "3", "OMPI_COMM_WORLD_RANK": "1"}, False),
            ({"SLURM_STEP_NUM_TASKS": "3", "SLURM_PROCID": "0"}, True),
            ({"SLURM_STEP_NUM_TASKS": "1", "SLURM_PROCID": "0"}, False),
            ({"SLURM_STEP_NUM_TASKS": "3", "SLURM_PROCID": "0", "GOFR_NO_MPI": "1"}, False),
        ):
            process = self.start(GOFR, self.deck, "--stop", "1", env=os.environ | environment)
            self.assertEqual("each of the 3 processes does a whole" in self.end(process)[1], warns)


if __name__ == "__main__":
    unittest.main()

"""What is kept on disk."""

from evorobo.store.folder import EXPERIMENT, SUMMARY, Files, RunFolder, Summary
from evorobo.store.gaits import gait_text, read_gaits

__all__ = ["EXPERIMENT", "SUMMARY", "Files", "RunFolder", "Summary", "gait_text", "read_gaits"]

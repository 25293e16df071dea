from berthbench import cli
from command import BUILD


def test_a_tiny_live_benchmark(programs, capsys):
    assert cli.main(["live", f"--berth={BUILD / 'berth'}", "--nodes=30", "--burst=100", "--minutes=0.01"]) == 0
    assert "peak memory" in capsys.readouterr().out

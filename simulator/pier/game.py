"""Pier 1, for the simulator."""

from simulator.games import Simulation
from simulator.pier.edition import PierEdition

GAME = Simulation(("pier",), PierEdition)

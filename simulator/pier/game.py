"""Pier 1, for the simulator."""

from simulator.games import Simulation
from simulator.pier.edition import PierEdition
from simulator.pier.players import PierPlayer

GAME = Simulation(("pier",), PierEdition, PierPlayer)

"""Shake That City, for the simulator."""

from simulator.city.edition import CityEdition
from simulator.city.players import CityPlayers
from simulator.games import Simulation

GAME = Simulation(("shake", "city"), CityEdition, CityPlayers)

"""The names of Shake That City's things, as the pages give them."""

from scoring.errors import Phrase

SIDES = {"landlocked": Phrase("Landlocked"), "beachfront": Phrase("Beachfront")}
BUILDINGS = {"R": Phrase("road"), "P": Phrase("park"), "F": Phrase("factory"), "S": Phrase("shop"), "H": Phrase("home")}
PARTS = {
    "road": Phrase("Roads"),
    "park": Phrase("Parks"),
    "factory": Phrase("Factories"),
    "shop": Phrase("Shops"),
    "home": Phrase("Homes"),
    "bonus": Phrase("Bonus tiles"),
}
GOALS = {
    "full": Phrase("a full line"),
    "road": Phrase("four roads"),
    "park": Phrase("four parks"),
    "factory": Phrase("four factories"),
    "shop": Phrase("four shops"),
    "home": Phrase("four homes"),
    "mixed": Phrase("four different buildings"),
}
BONUS_TILES = (
    *(Phrase("The bonus tile of columns {first} and {second}", first=n, second=n + 1) for n in (1, 3, 5)),
    *(Phrase("The bonus tile of rows {first} and {second}", first=n, second=n + 1) for n in (1, 3, 5)),
    Phrase("The corner tile"),
)

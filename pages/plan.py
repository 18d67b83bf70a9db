"""Plan a reliability study: how many units, and which."""

from pages.parts.plan.sample_draw import draw_the_sample
from pages.parts.plan.sample_size import how_many_units
from pages.ui.controls import sections

sections("plan", {"How many units?": how_many_units, "Draw the sample": draw_the_sample})

"""Put a glider gun in a sheet, learn what becomes of it, and get a GIF for a slide."""

import lifexl

lifexl.new("gun.xlsx", size="48x40", template="age", wrap="open", force=True)
lifexl.stamp("gun.xlsx", "gosper-glider-gun", at="C3")
print(lifexl.analyze("gun.xlsx").summary)
print(lifexl.export("gun.xlsx", "gun.gif", gens=120))

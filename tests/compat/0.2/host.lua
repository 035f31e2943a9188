-- A game of version 0.2. It runs in its own folder, where war.tare is generated as rules.lua.
local rules = require("rules")

local footman, grunt = rules.units["footman"], rules.units["grunt"]
assert(grunt.hp == 700 and grunt.race == "orc" and rules.rows.units[2] == grunt)
assert(rules.damage(20, grunt) == 16 and footman.hits_to_kill == 42)
assert(rules.duels["grunt"]["footman"].edge == 280 and #rules.rows.duels == 4)
assert(rules.total_hp() == 1120)
assert(grunt.shield == nil and rules.shields()[1] == 30 and rules.shields()[2] == rules.NONE)
assert(rules.lands(1, math.random) and not rules.lands(0, math.random))
assert(rules.ratio(1, 2) == 0.5 and not pcall(rules.ratio, 0, 0))

local hurt = rules.UnitsRow({ id = "hurt", hp = 90 }, footman)
assert(hurt.armor == 4 and hurt.hits_to_kill == 9 and footman.hp == 420)
rules.add_to_units(hurt)
rules.list_generated_rows()
assert(rules.units["hurt"].hp == 90 and rules.total_hp() == 1210 and #rules.rows.duels == 9)

assert(rules.params.armor_share == 0.25)
rules.params.armor_share = 0
footman.hp = 100
assert(footman.hits_to_kill == 5)

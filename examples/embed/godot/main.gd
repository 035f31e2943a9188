# Prints prices from `Rules`, the autoload that `tare generate` wrote as rules.gd.
extends Node


func _ready():
	for unit in Rules.rows.units:
		print(unit.id, " costs ", unit.price())

	var first = Rules.rows.units[0]
	var veteran = Rules.new_units_row({"hp": first.hp * 2}, first)
	print("with twice the health, ", veteran.id, " costs ", veteran.price())

	Rules.params.hp_value = 0.5
	print("once health is dearer, ", first.id, " costs ", first.price())
	print("damage taken: ", Rules.damage_taken(30, 50))
	get_tree().quit()

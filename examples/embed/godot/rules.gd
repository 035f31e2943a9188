# Written by `tare generate` from balance.tare. Change the rules, and not this file.
# Add it to the project as an autoload.
extends Node

## Its `fault` says why a formula had no answer.
var tare = Tare.new()

class Params:
	## What a hit point is worth. In gold per hp.
	var hp_value: float = 0.25
	## What a point of damage is worth. In gold per hp.
	var damage_value: float = 4.0

## Values that the game may change at any time.
var params = Params.new()

## Its rows by `id`.
var units = {}

## The rows of each table, in their order.
var rows = {
	"units": [],
}

func _init():
	_load_units()

## A row of `units`.
class UnitsRow:
	var rules
	var tare

	var id: String
	## In hp.
	var hp: float
	## In hp.
	var damage: float
	## In gold.
	var cost: float

	## The gold to ask.
	## In gold.
	## In the rules: hp_value * hp + damage_value * damage
	func price() -> float:
		return tare.checked(
			tare.add(
				tare.multiply(rules.params.hp_value, hp),
				tare.multiply(rules.params.damage_value, damage)
			)
		)

## Makes a row from its cells. Any that is left out is taken from `like`.
func new_units_row(cells: Dictionary, like = null):
	return _fill(UnitsRow.new(), cells, like)

## What is left of a blow once armour has taken its share.
## Takes `blow` in hp. Gives its result in hp.
## In the rules: blow * 100 / (100 + armor)
func damage_taken(blow: float, armor: float) -> float:
	return tare.checked(tare.divide(tare.multiply(blow, 100.0), tare.add(100.0, armor)))

## Adds a row with a new key to `units`, where totals and look-ups will see it.
func add_to_units(row):
	units[row.id] = row
	rows.units.append(row)
	return row

func _load_units() -> void:
	add_to_units(new_units_row({"id": "footman", "hp": 400.0, "damage": 12.0, "cost": 150.0}))
	add_to_units(new_units_row({"id": "archer", "hp": 240.0, "damage": 18.0, "cost": 130.0}))
	add_to_units(new_units_row({"id": "knight", "hp": 800.0, "damage": 30.0, "cost": 310.0}))

func _fill(row, cells: Dictionary, like):
	if like != null:
		for property in like.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				row.set(property.name, like.get(property.name))
	row.rules = self
	row.tare = tare
	for column in cells:
		assert(column in row, "a row has no such column")
		row.set(column, 1.0 * cells[column] if row.get(column) is float else cells[column])
	return row

# Arithmetic as Tare does it.
class Tare:
	## Why the first formula that had no answer had none, as with 0 / 0. A result means nothing once
	## this is set, so look at it after a call, and clear it.
	var fault: String = ""
	## Whether that fault is also pushed as an error.
	var reports_faults: bool = true

	func fail(message: String) -> void:
		if fault == "":
			fault = message
			if reports_faults:
				push_error("a fault in the rules: " + message)

	# Stands for any result that is too large to hold.
	const TOO_LARGE = (9007199254740991 * pow(2.0, 971.0))

	func lesser(a: float, b: float) -> float:
		if a < b or is_nan(a):
			return a
		return b

	func greater(a: float, b: float) -> float:
		if a > b or is_nan(a):
			return a
		return b

	# A formula that has no answer is NaN until it comes here.
	func defined(x: float) -> float:
		if is_nan(x):
			fail("a formula has no answer, as with 0 / 0 or the square root of a negative number")
			return NAN
		return x

	# The result of a formula, unless it is a fault. No zero is negative.
	func checked(x: float) -> float:
		if abs(x) == TOO_LARGE:
			fail("a result is too large to hold")
			return NAN
		return defined(x) + 0.0

	# How far apart two numbers may be, and still be equal.
	func tolerance(a: float, b: float) -> float:
		var size: float = greater(abs(a), abs(b))
		if size > (1 * pow(2.0, 53.0)):
			return lesser(1e-14 * size, (1101803207925311 * pow(2.0, 930.0)))
		return greater(lesser(1e-12 * size, 0.001), lesser(size / (1 * pow(2.0, 50.0)), 0.5))

	# Halves go to the even side.
	func round_even(x: float) -> float:
		var below: float = floor(x)
		if x - below > 0.5 or (x - below == 0.5 and floor(below / 2.0) * 2.0 != below):
			return below + 1.0
		return below

	# A sum as it would be on paper, where a and b all but cancelled.
	func without_noise(total: float, a: float, b: float) -> float:
		if abs(total) <= tolerance(a, b):
			return 0.0
		var size: float = greater(abs(a), abs(b))
		var scale: float = 1.0
		while size * scale < 100000000000.0 and scale < 1e22:
			scale = scale * 10.0
		var short_total: float = round_even(total * scale) / scale
		if abs(short_total - total) <= size / (1 * pow(2.0, 51.0)):
			return short_total
		return total

	func too_large_like(x: float) -> float:
		if x > 0.0:
			return TOO_LARGE
		if x < 0.0:
			return 0.0 - TOO_LARGE
		return NAN

	func add(a: float, b: float) -> float:
		var total: float = a + b
		if greater(abs(a), abs(b)) == TOO_LARGE:
			if lesser(abs(a), abs(b)) == TOO_LARGE and a != b:
				return NAN
			return too_large_like(total)
		if abs(total) == INF and greater(abs(a), abs(b)) < INF:
			return too_large_like(total)
		if abs(total) < abs(a) / 1024.0:
			return without_noise(total, a, b)
		return total

	func multiply(a: float, b: float) -> float:
		var result: float = 1.0 * a * b
		var size: float = greater(abs(a), abs(b))
		if size == TOO_LARGE and lesser(abs(a), abs(b)) < (492525077454931 * pow(2.0, -381.0)):
			return NAN
		if size == TOO_LARGE or (size < INF and abs(result) == INF):
			return too_large_like(result)
		return result

	# Anything but 0, divided by 0, is infinite.
	func divide(a: float, b: float) -> float:
		if b == 0.0:
			return a * INF
		var result: float = a / b
		if abs(a) == TOO_LARGE and abs(b) > (5147557589468029 * pow(2.0, 280.0)):
			return NAN
		if abs(b) == TOO_LARGE and abs(a) < INF:
			if abs(result) <= (1723641332219371 * pow(2.0, -715.0)):
				return 0.0
			return NAN
		if abs(a) == TOO_LARGE or (abs(a) < INF and abs(result) == INF):
			return too_large_like(result)
		return result

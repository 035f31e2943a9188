"""The live page's menu of scenarios."""

from serving import RULES
from using import ARGUMENTS, HP, PRICE, edit, mentions, shows

TOUGH = 'scenario tough { units["footman"].hp += 9 }\n'


def test_the_menu_chooses_a_scenario_under_the_what_ifs(shop, page):
    (shop / "shop.tare").write_text(RULES + TOUGH)
    mentions(page, "[data-scenario]", "tough")
    page.click('[data-scenario] [value="tough"]')
    shows(page, PRICE, "220")
    shows(page, ARGUMENTS, "--scenario tough")
    (shop / "shop.tare").write_text(RULES + TOUGH.replace("9", "19"))
    shows(page, PRICE, "240")
    edit(page, HP, "47")
    shows(page, PRICE, "94")
    page.click("[data-reset]")
    shows(page, PRICE, "202")


def test_a_page_starts_from_the_scenario_of_the_command(shop, serve, tab):
    (shop / "shop.tare").write_text(RULES + TOUGH)
    tab.open(serve("--scenario", "tough", "--set", "rate+=1").address)
    shows(tab, PRICE, "330")
    shows(tab, ARGUMENTS, "--scenario tough --set rate=3")

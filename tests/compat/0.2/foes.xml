<foes land="cave">
  <foe id="bat" name="b"><name>Bat</name><hit type="bite">3</hit><drop gold="2"/><tags><tag>small</tag></tags></foe>
  <foe id="troll" name="t"><name>Troll</name><hit>12</hit><drop gold="5"/><drop gold="20"/><tags><tag>big</tag><tag>slow</tag></tags></foe>
</foes>

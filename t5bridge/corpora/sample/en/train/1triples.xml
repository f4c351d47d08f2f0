<?xml version="1.0" encoding="utf-8"?>
<benchmark><entries>
<entry category="City" eid="Id1"><modifiedtripleset><mtriple>Łódź | country | Poland</mtriple></modifiedtripleset><lex>Łódź is in Poland.</lex></entry>
<entry category="City" eid="Id2"><modifiedtripleset><mtriple>Łódź | location | Łódka</mtriple></modifiedtripleset><lex>Łódź lies on the Łódka.</lex></entry>
<entry category="City" eid="Id3"><modifiedtripleset><mtriple>Łódź | twinCity | Lyon</mtriple></modifiedtripleset><lex>Łódź is twinned with Lyon.</lex></entry>
<entry category="City" eid="Id4"><modifiedtripleset><mtriple>Łódź | knownFor | Film_school</mtriple></modifiedtripleset><lex>Łódź is known for its film school.</lex></entry>
<entry category="City" eid="Id5"><modifiedtripleset><mtriple>Reykjavík | country | Iceland</mtriple></modifiedtripleset><lex>Reykjavík is in Iceland.</lex></entry>
<entry category="City" eid="Id6"><modifiedtripleset><mtriple>Reykjavík | location | Atlantic</mtriple></modifiedtripleset><lex>Reykjavík lies on the Atlantic.</lex></entry>
<entry category="City" eid="Id7"><modifiedtripleset><mtriple>Reykjavík | twinCity | Seattle</mtriple></modifiedtripleset><lex>Reykjavík is twinned with Seattle.</lex></entry>
<entry category="City" eid="Id8"><modifiedtripleset><mtriple>Reykjavík | knownFor | Pools</mtriple></modifiedtripleset><lex>Reykjavík is known for its pools.</lex></entry>
<entry category="City" eid="Id9"><modifiedtripleset><mtriple>Kraków | country | Poland</mtriple></modifiedtripleset><lex>Kraków is in Poland.</lex></entry>
<entry category="City" eid="Id10"><modifiedtripleset><mtriple>Kraków | location | Vistula</mtriple></modifiedtripleset><lex>Kraków lies on the Vistula.</lex></entry>
<entry category="City" eid="Id11"><modifiedtripleset><mtriple>Kraków | twinCity | Leipzig</mtriple></modifiedtripleset><lex>Kraków is twinned with Leipzig.</lex></entry>
<entry category="City" eid="Id12"><modifiedtripleset><mtriple>Kraków | knownFor | Castle</mtriple></modifiedtripleset><lex>Kraków is known for its castle.</lex></entry>
<entry category="City" eid="Id13"><modifiedtripleset><mtriple>Prague | country | Czechia</mtriple></modifiedtripleset><lex>Prague is in Czechia.</lex></entry>
<entry category="City" eid="Id14"><modifiedtripleset><mtriple>Prague | location | Vltava</mtriple></modifiedtripleset><lex>Prague lies on the Vltava.</lex></entry>
<entry category="City" eid="Id15"><modifiedtripleset><mtriple>Prague | twinCity | Kyoto</mtriple></modifiedtripleset><lex>Prague is twinned with Kyoto.</lex></entry>
<entry category="City" eid="Id16"><modifiedtripleset><mtriple>Prague | knownFor | Bridges</mtriple></modifiedtripleset><lex>Prague is known for its bridges.</lex></entry>
<entry category="City" eid="Id17"><modifiedtripleset><mtriple>Florence | country | Italy</mtriple></modifiedtripleset><lex>Florence is in Italy.</lex></entry>
<entry category="City" eid="Id18"><modifiedtripleset><mtriple>Florence | location | Arno</mtriple></modifiedtripleset><lex>Florence lies on the Arno.</lex></entry>
<entry category="City" eid="Id19"><modifiedtripleset><mtriple>Florence | twinCity | Kyoto</mtriple></modifiedtripleset><lex>Florence is twinned with Kyoto.</lex></entry>
<entry category="City" eid="Id20"><modifiedtripleset><mtriple>Florence | knownFor | Museums</mtriple></modifiedtripleset><lex>Florence is known for its museums.</lex></entry>
<entry category="River" eid="Id21"><modifiedtripleset><mtriple>Volga | source | Valdai_Hills</mtriple></modifiedtripleset><lex>The Volga rises in the Valdai Hills.</lex></entry>
<entry category="River" eid="Id22"><modifiedtripleset><mtriple>Volga | country | Russia</mtriple></modifiedtripleset><lex>The Volga flows through Russia.</lex></entry>
<entry category="River" eid="Id23"><modifiedtripleset><mtriple>Volga | mouth | Caspian_Sea</mtriple></modifiedtripleset><lex>The Volga ends in the Caspian Sea.</lex></entry>
<entry category="River" eid="Id24"><modifiedtripleset><mtriple>Volga | length | 3530</mtriple></modifiedtripleset><lex>The Volga is 3530 km long.</lex></entry>
<entry category="River" eid="Id25"><modifiedtripleset><mtriple>Danube | source | Black_Forest</mtriple></modifiedtripleset><lex>The Danube rises in the Black Forest.</lex></entry>
<entry category="River" eid="Id26"><modifiedtripleset><mtriple>Danube | country | Austria</mtriple></modifiedtripleset><lex>The Danube flows through Austria.</lex></entry>
<entry category="River" eid="Id27"><modifiedtripleset><mtriple>Danube | mouth | Black_Sea</mtriple></modifiedtripleset><lex>The Danube ends in the Black Sea.</lex></entry>
<entry category="River" eid="Id28"><modifiedtripleset><mtriple>Danube | length | 2850</mtriple></modifiedtripleset><lex>The Danube is 2850 km long.</lex></entry>
<entry category="River" eid="Id29"><modifiedtripleset><mtriple>Vistula | source | Beskids</mtriple></modifiedtripleset><lex>The Vistula rises in the Beskids.</lex></entry>
<entry category="River" eid="Id30"><modifiedtripleset><mtriple>Vistula | country | Poland</mtriple></modifiedtripleset><lex>The Vistula flows through Poland.</lex></entry>
<entry category="River" eid="Id31"><modifiedtripleset><mtriple>Vistula | mouth | Baltic_Sea</mtriple></modifiedtripleset><lex>The Vistula ends in the Baltic Sea.</lex></entry>
<entry category="River" eid="Id32"><modifiedtripleset><mtriple>Vistula | length | 1047</mtriple></modifiedtripleset><lex>The Vistula is 1047 km long.</lex></entry>
<entry category="River" eid="Id33"><modifiedtripleset><mtriple>Po | source | Alps</mtriple></modifiedtripleset><lex>The Po rises in the Alps.</lex></entry>
<entry category="River" eid="Id34"><modifiedtripleset><mtriple>Po | country | Italy</mtriple></modifiedtripleset><lex>The Po flows through Italy.</lex></entry>
<entry category="River" eid="Id35"><modifiedtripleset><mtriple>Po | mouth | Adriatic_Sea</mtriple></modifiedtripleset><lex>The Po ends in the Adriatic Sea.</lex></entry>
<entry category="River" eid="Id36"><modifiedtripleset><mtriple>Po | length | 652</mtriple></modifiedtripleset><lex>The Po is 652 km long.</lex></entry>
<entry category="Country" eid="Id37"><modifiedtripleset><mtriple>Poland | location | Europe</mtriple></modifiedtripleset><lex>Poland is in Europe.</lex></entry>
<entry category="Country" eid="Id38"><modifiedtripleset><mtriple>Poland | borders | Czechia</mtriple></modifiedtripleset><lex>Poland borders Czechia.</lex></entry>
<entry category="Country" eid="Id39"><modifiedtripleset><mtriple>Poland | currency | Złoty</mtriple></modifiedtripleset><lex>Poland uses the złoty.</lex></entry>
<entry category="Country" eid="Id40"><modifiedtripleset><mtriple>Poland | knownFor | Amber</mtriple></modifiedtripleset><lex>Poland is known for its amber.</lex></entry>
<entry category="Country" eid="Id41"><modifiedtripleset><mtriple>Italy | location | Europe</mtriple></modifiedtripleset><lex>Italy is in Europe.</lex></entry>
<entry category="Country" eid="Id42"><modifiedtripleset><mtriple>Italy | borders | Austria</mtriple></modifiedtripleset><lex>Italy borders Austria.</lex></entry>
<entry category="Country" eid="Id43"><modifiedtripleset><mtriple>Italy | currency | Euro</mtriple></modifiedtripleset><lex>Italy uses the euro.</lex></entry>
<entry category="Country" eid="Id44"><modifiedtripleset><mtriple>Italy | knownFor | Opera</mtriple></modifiedtripleset><lex>Italy is known for its opera.</lex></entry>
<entry category="Country" eid="Id45"><modifiedtripleset><mtriple>China | location | Asia</mtriple></modifiedtripleset><lex>China is in Asia.</lex></entry>
<entry category="Country" eid="Id46"><modifiedtripleset><mtriple>China | borders | Russia</mtriple></modifiedtripleset><lex>China borders Russia.</lex></entry>
<entry category="Country" eid="Id47"><modifiedtripleset><mtriple>China | currency | Yuan</mtriple></modifiedtripleset><lex>China uses the yuan.</lex></entry>
<entry category="Country" eid="Id48"><modifiedtripleset><mtriple>China | knownFor | Tea</mtriple></modifiedtripleset><lex>China is known for its tea.</lex></entry>
<entry category="Country" eid="Id49"><modifiedtripleset><mtriple>Austria | location | Europe</mtriple></modifiedtripleset><lex>Austria is in Europe.</lex></entry>
<entry category="Country" eid="Id50"><modifiedtripleset><mtriple>Austria | borders | Hungary</mtriple></modifiedtripleset><lex>Austria borders Hungary.</lex></entry>
<entry category="Country" eid="Id51"><modifiedtripleset><mtriple>Austria | currency | Euro</mtriple></modifiedtripleset><lex>Austria uses the euro.</lex></entry>
<entry category="Country" eid="Id52"><modifiedtripleset><mtriple>Austria | knownFor | Music</mtriple></modifiedtripleset><lex>Austria is known for its music.</lex></entry>
<entry category="Person" eid="Id53"><modifiedtripleset><mtriple>Jane_Austen | birthPlace | England</mtriple></modifiedtripleset><lex>Jane Austen was born in England.</lex></entry>
<entry category="Person" eid="Id54"><modifiedtripleset><mtriple>Jane_Austen | occupation | Writer</mtriple></modifiedtripleset><lex>Jane Austen was a writer.</lex></entry>
<entry category="Person" eid="Id55"><modifiedtripleset><mtriple>Jane_Austen | work | "Emma"</mtriple></modifiedtripleset><lex>Jane Austen wrote Emma.</lex></entry>
<entry category="Person" eid="Id56"><modifiedtripleset><mtriple>Jane_Austen | deathYear | 1817</mtriple></modifiedtripleset><lex>Jane Austen died in 1817.</lex></entry>
<entry category="Person" eid="Id57"><modifiedtripleset><mtriple>Marie_Curie | birthPlace | Warsaw</mtriple></modifiedtripleset><lex>Marie Curie was born in Warsaw.</lex></entry>
<entry category="Person" eid="Id58"><modifiedtripleset><mtriple>Marie_Curie | occupation | Physicist</mtriple></modifiedtripleset><lex>Marie Curie was a physicist.</lex></entry>
<entry category="Person" eid="Id59"><modifiedtripleset><mtriple>Marie_Curie | work | Radium</mtriple></modifiedtripleset><lex>Marie Curie discovered radium.</lex></entry>
<entry category="Person" eid="Id60"><modifiedtripleset><mtriple>Marie_Curie | deathYear | 1934</mtriple></modifiedtripleset><lex>Marie Curie died in 1934.</lex></entry>
<entry category="Person" eid="Id61"><modifiedtripleset><mtriple>Leo_Tolstoy | birthPlace | Russia</mtriple></modifiedtripleset><lex>Leo Tolstoy was born in Russia.</lex></entry>
<entry category="Person" eid="Id62"><modifiedtripleset><mtriple>Leo_Tolstoy | occupation | Writer</mtriple></modifiedtripleset><lex>Leo Tolstoy was a writer.</lex></entry>
<entry category="Person" eid="Id63"><modifiedtripleset><mtriple>Leo_Tolstoy | work | "War and Peace"</mtriple></modifiedtripleset><lex>Leo Tolstoy wrote War and Peace.</lex></entry>
<entry category="Person" eid="Id64"><modifiedtripleset><mtriple>Leo_Tolstoy | deathYear | 1910</mtriple></modifiedtripleset><lex>Leo Tolstoy died in 1910.</lex></entry>
<entry category="Person" eid="Id65"><modifiedtripleset><mtriple>Dante | birthPlace | Florence</mtriple></modifiedtripleset><lex>Dante was born in Florence.</lex></entry>
<entry category="Person" eid="Id66"><modifiedtripleset><mtriple>Dante | occupation | Poet</mtriple></modifiedtripleset><lex>Dante was a poet.</lex></entry>
<entry category="Person" eid="Id67"><modifiedtripleset><mtriple>Dante | work | "The New Life"</mtriple></modifiedtripleset><lex>Dante wrote The New Life.</lex></entry>
<entry category="Person" eid="Id68"><modifiedtripleset><mtriple>Dante | deathYear | 1321</mtriple></modifiedtripleset><lex>Dante died in 1321.</lex></entry>
<entry category="Person" eid="Id69"><modifiedtripleset><mtriple>Franz_Kafka | birthPlace | Prague</mtriple></modifiedtripleset><lex>Franz Kafka was born in Prague.</lex></entry>
<entry category="Person" eid="Id70"><modifiedtripleset><mtriple>Franz_Kafka | occupation | Writer</mtriple></modifiedtripleset><lex>Franz Kafka was a writer.</lex></entry>
<entry category="Person" eid="Id71"><modifiedtripleset><mtriple>Franz_Kafka | work | "The Trial"</mtriple></modifiedtripleset><lex>Franz Kafka wrote The Trial.</lex></entry>
<entry category="Person" eid="Id72"><modifiedtripleset><mtriple>Franz_Kafka | deathYear | 1924</mtriple></modifiedtripleset><lex>Franz Kafka died in 1924.</lex></entry>
<entry category="Food" eid="Id73"><modifiedtripleset><mtriple>Borscht | course | Soup</mtriple></modifiedtripleset><lex>Borscht is a soup.</lex></entry>
<entry category="Food" eid="Id74"><modifiedtripleset><mtriple>Borscht | country | Ukraine</mtriple></modifiedtripleset><lex>Borscht comes from Ukraine.</lex></entry>
<entry category="Food" eid="Id75"><modifiedtripleset><mtriple>Borscht | ingredient | Beetroot</mtriple></modifiedtripleset><lex>Borscht is made with beetroot.</lex></entry>
<entry category="Food" eid="Id76"><modifiedtripleset><mtriple>Borscht | servedWith | Sour_cream</mtriple></modifiedtripleset><lex>Borscht is served with sour cream.</lex></entry>
<entry category="Food" eid="Id77"><modifiedtripleset><mtriple>Goulash | course | Soup</mtriple></modifiedtripleset><lex>Goulash is a soup.</lex></entry>
<entry category="Food" eid="Id78"><modifiedtripleset><mtriple>Goulash | country | Hungary</mtriple></modifiedtripleset><lex>Goulash comes from Hungary.</lex></entry>
<entry category="Food" eid="Id79"><modifiedtripleset><mtriple>Goulash | ingredient | Beef</mtriple></modifiedtripleset><lex>Goulash is made with beef.</lex></entry>
<entry category="Food" eid="Id80"><modifiedtripleset><mtriple>Goulash | servedWith | Bread</mtriple></modifiedtripleset><lex>Goulash is served with bread.</lex></entry>
<entry category="Food" eid="Id81"><modifiedtripleset><mtriple>Fish_&amp;_chips | course | Fast_food</mtriple></modifiedtripleset><lex>Fish &amp; chips is fast food.</lex></entry>
<entry category="Food" eid="Id82"><modifiedtripleset><mtriple>Fish_&amp;_chips | country | England</mtriple></modifiedtripleset><lex>Fish &amp; chips comes from England.</lex></entry>
<entry category="Food" eid="Id83"><modifiedtripleset><mtriple>Fish_&amp;_chips | ingredient | Cod</mtriple></modifiedtripleset><lex>Fish &amp; chips is made with cod.</lex></entry>
<entry category="Food" eid="Id84"><modifiedtripleset><mtriple>Fish_&amp;_chips | servedWith | Peas</mtriple></modifiedtripleset><lex>Fish &amp; chips is served with peas.</lex></entry>
<entry category="Food" eid="Id85"><modifiedtripleset><mtriple>Risotto | course | First_course</mtriple></modifiedtripleset><lex>Risotto is a first course.</lex></entry>
<entry category="Food" eid="Id86"><modifiedtripleset><mtriple>Risotto | country | Italy</mtriple></modifiedtripleset><lex>Risotto comes from Italy.</lex></entry>
<entry category="Food" eid="Id87"><modifiedtripleset><mtriple>Risotto | ingredient | Rice</mtriple></modifiedtripleset><lex>Risotto is made with rice.</lex></entry>
<entry category="Food" eid="Id88"><modifiedtripleset><mtriple>Risotto | servedWith | Cheese</mtriple></modifiedtripleset><lex>Risotto is served with cheese.</lex></entry>
<entry category="Spacecraft" eid="Id89"><modifiedtripleset><mtriple>Pioneer_10 | country | USA</mtriple></modifiedtripleset><lex>Pioneer 10 was built in the USA.</lex></entry>
<entry category="Spacecraft" eid="Id90"><modifiedtripleset><mtriple>Pioneer_10 | mass | 258</mtriple></modifiedtripleset><lex>Pioneer 10 weighed 258 kg.</lex></entry>
<entry category="Spacecraft" eid="Id91"><modifiedtripleset><mtriple>Pioneer_10 | launchYear | 1972</mtriple></modifiedtripleset><lex>Pioneer 10 was launched in 1972.</lex></entry>
<entry category="Spacecraft" eid="Id92"><modifiedtripleset><mtriple>Pioneer_10 | destination | Jupiter</mtriple></modifiedtripleset><lex>Pioneer 10 reached Jupiter.</lex></entry>
<entry category="Spacecraft" eid="Id93"><modifiedtripleset><mtriple>Venera_7 | country | USSR</mtriple></modifiedtripleset><lex>Venera 7 was built in the USSR.</lex></entry>
<entry category="Spacecraft" eid="Id94"><modifiedtripleset><mtriple>Venera_7 | mass | 1180</mtriple></modifiedtripleset><lex>Venera 7 weighed 1180 kg.</lex></entry>
<entry category="Spacecraft" eid="Id95"><modifiedtripleset><mtriple>Venera_7 | launchYear | 1970</mtriple></modifiedtripleset><lex>Venera 7 was launched in 1970.</lex></entry>
<entry category="Spacecraft" eid="Id96"><modifiedtripleset><mtriple>Venera_7 | destination | Venus</mtriple></modifiedtripleset><lex>Venera 7 reached Venus.</lex></entry>
<entry category="Spacecraft" eid="Id97"><modifiedtripleset><mtriple>Luna_2 | country | USSR</mtriple></modifiedtripleset><lex>Luna 2 was built in the USSR.</lex></entry>
<entry category="Spacecraft" eid="Id98"><modifiedtripleset><mtriple>Luna_2 | mass | 390</mtriple></modifiedtripleset><lex>Luna 2 weighed 390 kg.</lex></entry>
<entry category="Spacecraft" eid="Id99"><modifiedtripleset><mtriple>Luna_2 | launchYear | 1959</mtriple></modifiedtripleset><lex>Luna 2 was launched in 1959.</lex></entry>
<entry category="Spacecraft" eid="Id100"><modifiedtripleset><mtriple>Luna_2 | destination | Moon</mtriple></modifiedtripleset><lex>Luna 2 reached the Moon.</lex></entry>
</entries></benchmark>

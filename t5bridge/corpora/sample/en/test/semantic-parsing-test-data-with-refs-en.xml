<?xml version="1.0" encoding="utf-8"?>
<benchmark><entries>
<entry category="River" eid="Id1"><modifiedtripleset><mtriple>Volga | source | Valdai_Hills</mtriple><mtriple>Volga | mouth | Caspian_Sea</mtriple><mtriple>Volga | length | 3530</mtriple></modifiedtripleset><lex>The Volga rises in the Valdai Hills, ends in the Caspian Sea and is 3530 km long.</lex></entry>
<entry category="Country" eid="Id2"><modifiedtripleset><mtriple>China | borders | Russia</mtriple><mtriple>China | currency | Yuan</mtriple><mtriple>China | knownFor | Tea</mtriple></modifiedtripleset><lex>China borders Russia, uses the yuan and is known for its tea.</lex></entry>
<entry category="Person" eid="Id3"><modifiedtripleset><mtriple>Franz_Kafka | birthPlace | Prague</mtriple><mtriple>Franz_Kafka | occupation | Writer</mtriple><mtriple>Franz_Kafka | work | "The Trial"</mtriple></modifiedtripleset><lex>Franz Kafka was born in Prague, was a writer and wrote The Trial.</lex></entry>
<entry category="Spacecraft" eid="Id4"><modifiedtripleset><mtriple>Venera_7 | mass | 1180</mtriple><mtriple>Venera_7 | launchYear | 1970</mtriple><mtriple>Venera_7 | destination | Venus</mtriple></modifiedtripleset><lex>Venera 7 weighed 1180 kg, was launched in 1970 and reached Venus.</lex></entry>
</entries></benchmark>

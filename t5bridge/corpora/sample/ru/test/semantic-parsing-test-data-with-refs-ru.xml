<?xml version="1.0" encoding="utf-8"?>
<benchmark><entries>
<entry category="River" eid="Id1"><modifiedtripleset><mtriple>Volga | source | Valdai_Hills</mtriple><mtriple>Volga | mouth | Caspian_Sea</mtriple><mtriple>Volga | length | 3530</mtriple></modifiedtripleset><lex lang="ru" lid="1">Волга начинается на Валдае, впадает в Каспийское море и имеет длину 3530 км.</lex></entry>
<entry category="Country" eid="Id2"><modifiedtripleset><mtriple>China | borders | Russia</mtriple><mtriple>China | currency | Yuan</mtriple><mtriple>China | knownFor | Tea</mtriple></modifiedtripleset><lex lang="ru" lid="1">Китай граничит с Россией, использует юань и славится чаем.</lex></entry>
<entry category="Person" eid="Id3"><modifiedtripleset><mtriple>Franz_Kafka | birthPlace | Prague</mtriple><mtriple>Franz_Kafka | occupation | Writer</mtriple><mtriple>Franz_Kafka | work | "The Trial"</mtriple></modifiedtripleset><lex lang="ru" lid="1">Франц Кафка родился в Праге, был писателем и написал «Процесс».</lex></entry>
<entry category="Spacecraft" eid="Id4"><modifiedtripleset><mtriple>Venera_7 | mass | 1180</mtriple><mtriple>Venera_7 | launchYear | 1970</mtriple><mtriple>Venera_7 | destination | Venus</mtriple></modifiedtripleset><lex lang="ru" lid="1">«Венера-7» весила 1180 кг, стартовала в 1970 году и достигла Венеры.</lex></entry>
</entries></benchmark>

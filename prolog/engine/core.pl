:- module(core, []).
:- reexport(choices, [choose/3, choose/4]).
:- reexport(quantifiers).
:- reexport(worlds, [chosen/2]).

/** <module> What the goals and rules of every domain can call
*/

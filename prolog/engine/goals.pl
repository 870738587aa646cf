:- module(goals,
          [ domain_module/3,
            goal_module/3,
            own_predicate/2,
            read_goal/4,
            reported/2,
            forget_new_predicates/1,
            untabled_recursion/2
          ]).
:- use_module(library(apply)).
:- use_module(library(gensym)).
:- use_module(library(lists)).
:- use_module(core, []).
:- use_module(lifting).
:- autoload(sources, [load_rules/2, written_by_user/1]).

/** <module> The user's goals and rules: where they live and how they are read
*/

%!  own_predicate(?Module, ?Indicator) is nondet.
%
%   A user's file defines it for the goals of Module.

:- dynamic
    own_predicate/2,
    loaded_with/2.                      % Module, Indicators of its dynamic predicates

%!  domain_module(+Shipped, +Own, -Module) is det.
%
%   Module holds a domain that ships, or `core`, with a user's on top of it. Own is
%   `none` or File-Text.

domain_module(Shipped, Own, Module) :-
    shipped_module(Shipped, Base),
    (   Own == none
    ->  Module = Base
    ;   layer(Base, Own, [is_a/2, hint/3, feature/4], Module)
    ).

shipped_module(core, core) :-
    !.
shipped_module(Name, Module) :-
    module_property(goals, file(Here)),
    file_directory_name(Here, Folder),
    atomic_list_concat([Folder, '../domains', Name, domain], /, File),
    atom_concat(Name, '_domain', Module),
    use_module(Module:File).

%!  goal_module(+Domain, +Rules, -Module) is det.
%
%   Module is new, and sees the Domain module and the Rules, which are `none` or
%   File-Text.
%
%   @throws bad_rules(Text) if loading reports any error, or if the rules redefine
%   a predicate of the domain.

goal_module(Domain, Rules, Module) :-
    layer(Domain, Rules, [hint/3, feature/4], Module).

%   The rules may add clauses to the predicates of Domain that are Open.

layer(Domain, Rules, Open, Module) :-
    gensym(rules_, Module),
    set_module(Module:base(Domain)),
    forall(replaced(Head, Body),
           ( @(redefine_system_predicate(Head), Module),
             assertz(Module:(Head :- Body))
           )),
    op(0, fx, Module:(table)),          % as an operator, it makes `C = table, ...` a syntax error
    (   Rules == none
    ->  true
    ;   forget_rules,                   % a module of the user's may be about to change
        load_rules(Rules, Module)
    ),
    findall(Indicator, defined_in(Module, Domain, Indicator), Defined),
    maplist(joined_to(Domain, Open, Module), Defined),
    forall(own_predicate(Domain, Indicator), assertz(own_predicate(Module, Indicator))),
    forall(inherited(Module, Domain, Predicate),
           ( export(Predicate),
             Module:import(Predicate)
           )),
    dynamic_predicates(Module, Dynamic),
    assertz(loaded_with(Module, Dynamic)).

%   Were it not imported, to assert it would make a new predicate that hides the domain's.

inherited(Module, Domain, Home:Name/Arity) :-
    current_predicate(Domain:Name/Arity),
    \+ sub_atom(Name, 0, _, _, $),
    functor(Head, Name, Arity),
    written_in(Domain:Head, Home),
    written_in(Module:Head, Home).

defined_in(Module, Domain, Name/Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    \+ replaced(Head, _),
    \+ sub_atom(Name, 0, _, _, $),
    written_in(Module:Head, Home),
    \+ written_in(Domain:Head, Home).

written_in(Head, Home) :-
    predicate_property(Head, defined),
    predicate_property(Head, implementation_module(Home)),
    Home \== user,
    module_property(Home, class(user)).

joined_to(Domain, Open, Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   memberchk(Name/Arity, Open)
    ->  forall(written_in(Domain:Head, _),
               ( dynamic(Module:Name/Arity),
                 assertz(Module:(Head :- Domain:Head))
               ))
    ;   written_in(Domain:Head, _)
    ->  format(string(Text), "it redefines ~q, which the domain already has; give yours another name", [Name/Arity]),
        throw(bad_rules(Text))
    ;   assertz(own_predicate(Module, Name/Arity))
    ).

%!  replaced(?BuiltIn, ?Body) is nondet.
%
%   Hook: in goals and rules, BuiltIn means Body.

:- multifile
    replaced/2.

%!  read_goal(+Text, +Module, -Goal, -Names:list) is det.
%
%   Text is one goal, with or without its full stop. Names lists Name=Variable.

read_goal(Text, Module, Goal, Names) :-
    term_string(Goal, Text, [module(Module), variable_names(Names), subterm_positions(Position)]),
    arg(2, Position, End),
    (   sub_string(Text, End, _, 0, After),
        split_string(After, "", " \t\r\n.", [Rest]),
        Rest \== "",
        \+ sub_string(Rest, 0, _, _, "%"),
        \+ sub_string(Rest, 0, _, _, "/*")
    ->  throw(error(syntax_error('text after the end of the goal'), _))
    ;   must_be(callable, Goal)
    ).

%!  reported(+Names:list, -Reported:list) is det.
%
%   Variables that begin with an underscore are summed out.

reported(Names, Reported) :-
    exclude(hidden, Names, Reported).

hidden(Name=_) :-
    sub_atom(Name, 0, _, _, '_').

%!  forget_new_predicates(+Module) is det.
%
%   Abolish those that a goal has asserted, of which snapshot/1 takes back only the clauses.

forget_new_predicates(Module) :-
    loaded_with(Module, Before),
    dynamic_predicates(Module, Now),
    subtract(Now, Before, New),
    forall(member(Indicator, New), abolish(Module:Indicator)).

dynamic_predicates(Module, Indicators) :-
    findall(Name/Arity,
            ( current_predicate(Module:Name/Arity),
              functor(Head, Name, Arity),
              predicate_property(Module:Head, dynamic)
            ),
            Indicators).

%!  untabled_recursion(+Goal, -Indicator) is semidet.
%
%   The module-qualified Goal may reach a rule of the user's that calls itself.

untabled_recursion(Module:Goal, Name/Arity) :-
    findall(Rule, lifting:called(Goal, Module, Rule), Called),
    users_rules(Called, [], Reached),
    member(Home:Head, Reached),
    \+ predicate_property(Home:Head, tabled),
    findall(Callee, lifting:rule_calls(Home:Head, Callee), Callees),
    users_rules(Callees, [], Below),
    memberchk(Home:Head, Below),
    !,
    functor(Head, Name, Arity).

users_rules([], Seen, Reached) :-
    reverse(Seen, Reached).
users_rules([Rule|Rules], Seen, Reached) :-
    (   Rule \== unknown,
        \+ memberchk(Rule, Seen),
        written_by_user(Rule)
    ->  findall(Callee, lifting:rule_calls(Rule, Callee), Queue, Rules),
        users_rules(Queue, [Rule|Seen], Reached)
    ;   users_rules(Rules, Seen, Reached)
    ).

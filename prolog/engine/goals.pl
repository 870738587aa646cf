:- module(goals,
          [ domain_module/3,
            goal_module/3,
            own_predicate/2,
            read_goal/4,
            reported/2,
            error_text/2
          ]).
:- use_module(library(apply)).
:- use_module(library(gensym)).
:- use_module(library(lists)).
:- use_module(core, []).

/** <module> The user's goals and rules: where they live and how they are read
*/

:- thread_local
    loading/0,
    problem/1.

%!  own_predicate(?Module, ?Indicator) is nondet.
%
%   A user's file defines it for the goals of Module.

:- dynamic
    own_predicate/2.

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
    (   Rules == none
    ->  true
    ;   declares_tables(Rules)
    ->  load_rules(Rules, Module)
    ;   table_is_furniture(Module),
        load_rules(Rules, Module)
    ),
    table_is_furniture(Module),
    findall(Indicator, defined_in(Module, Domain, Indicator), Defined),
    maplist(joined_to(Domain, Open, Module), Defined),
    forall(own_predicate(Domain, Indicator), assertz(own_predicate(Module, Indicator))).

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

%   As an operator, `table` makes `C = table, ...` a syntax error.

table_is_furniture(Module) :-
    op(0, fx, Module:(table)).

declares_tables(_-Text) :-
    split_string(Text, "-", " \t", Parts),
    nextto(Before, After, Parts),
    sub_string(Before, _, 1, 0, ":"),
    sub_string(After, 0, _, _, "table "),
    !.

%!  replaced(?BuiltIn, ?Body) is nondet.
%
%   Hook: in goals and rules, BuiltIn means Body.

:- multifile
    replaced/2.

load_rules(File-Text, Module) :-
    retractall(problem(_)),
    atomic_list_concat([File, Module], #, Source),  % one file may serve many modules
    setup_call_cleanup(
        ( open_string(Text, Stream),
          assertz(loading)
        ),
        load_files(Module:Source, [stream(Stream)]),
        ( retractall(loading),
          close(Stream)
        )),
    (   problem(Problem)
    ->  throw(bad_rules(Problem))
    ;   true
    ).

:- multifile
    user:message_hook/3.

user:message_hook(Message, Kind, _) :-
    loading,
    (   Kind == error
    ->  error_text(Message, Text),
        (   Message = error(syntax_error(_), Place),
            arg(2, Place, Line)
        ->  true
        ;   source_location(_, Line)
        ),
        format(string(Problem), "line ~w: ~w", [Line, Text]),
        assertz(problem(Problem))
    ;   Kind == warning
    ).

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

%!  error_text(+Error, -Text:string) is det.
%
%   Error in one line, without Prolog's context.

error_text(error(existence_error(procedure, Indicator), _), Text) :-
    !,
    strip_module(Indicator, _, Plain),
    format(string(Text), "there is no predicate ~q", [Plain]).
error_text(error(resource_error(_), _), "it ran out of memory; does it recurse without end?") :-
    !.
error_text(error(Formal, _), Text) :-
    !,
    message_to_string(error(Formal, _), Lines),
    normalize_space(string(Text), Lines).
error_text(undecided(Name, _, _), Text) :-
    !,
    format(string(Text), "it makes the choice ~q, which only query() and ask() about one situation can follow", [Name]).
error_text(unsafe(Culprit), Text) :-
    !,
    format(string(Text), "the sandbox does not allow ~w", [Culprit]).
error_text(bad_rules(Text), Text) :-
    !.
error_text(Ball, Text) :-
    format(string(Text), "it threw ~q", [Ball]).

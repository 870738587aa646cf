:- module(goals,
          [ domain_module/2,
            goal_module/3,
            read_goal/4,
            reported/2,
            error_text/2
          ]).
:- use_module(library(apply)).
:- use_module(library(gensym)).
:- use_module(library(lists)).
:- use_module(core, []).
:- use_module('../domains/pictures/spatial', []).

/** <module> The user's goals and rules: where they live and how they are read
*/

:- thread_local
    loading/0,
    problem/1.

%!  domain_module(+Domain, -Module) is det.
%
%   Module holds a Domain: the name of one that ships, or a user's File-Text.

domain_module(File-Text, Module) :-
    !,
    goal_module(core, File-Text, Module).
domain_module(Name, Module) :-
    module_property(goals, file(Here)),
    file_directory_name(Here, Folder),
    atomic_list_concat([Folder, '../domains', Name, domain], /, File),
    atom_concat(Name, '_domain', Module),
    use_module(Module:File).

%!  goal_module(+Domain, +Rules, -Module) is det.
%
%   Module is new, and sees the Domain module and the Rules, which are `none` or
%   File-Text. The rules may replace the domain's predicates for goals in Module.
%
%   @throws bad_rules(Text) if loading reports any error.

goal_module(Domain, Rules, Module) :-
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
    table_is_furniture(Module).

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

replaced(close(A, B), spatial:close(A, B)).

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

:- module(bridge,
          [ reply/2,
            serve/0
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(time)).
:- use_module(choices).
:- use_module(goals).
:- use_module(inference).
:- use_module(quantifiers).
:- use_module(scanning).
:- use_module(worlds).
:- autoload(confinement, [confine/1]).
:- autoload(proofs, [proof/3]).

/** <module> Requests from Python

Crossing is slow, so each request crosses once, and its whole result goes back as
one JSON string.
*/

:- dynamic
    sandboxed/0.

:- multifile
    goals:replaced/2.

goals:replaced(halt, throw(error(permission_error(halt, process, python), _))).
goals:replaced(halt(_), throw(error(permission_error(halt, process, python), _))).

%!  reply(+Request, -Json:string) is det.
%
%   Json is ["ok", Result], ["timeout", Seconds], ["undecided", Text] or
%   ["error", Text].

reply(Request, Json) :-
    catch(( b_setval(replying, true),
            request(Request, Result),
            Reply = [ok, Result]
          ),
          Error,
          failure(Error, Reply)),
    with_output_to(string(Json), json(Reply)).

%   Python sends this signal on Ctrl-C. It may arrive after the request is done.

interrupt :-
    (   nb_current(replying, true)
    ->  throw(interrupted)
    ;   true
    ).

failure(timeout(Seconds), [timeout, Seconds]) :-
    !.
failure(Error, [Status, Text]) :-
    (   Error = undecided(_, _, _)
    ->  Status = undecided
    ;   Status = error
    ),
    error_text(Error, Text).

%!  serve is det.
%
%   In a process of its own: reply in one line to each request on standard input.

serve :-
    set_stream(user_input, encoding(utf8)),
    set_stream(user_output, encoding(utf8)),
    prompt(_, ''),
    repeat,
    read_term(user_input, Request, []),
    (   Request == end_of_file
    ->  !
    ;   with_output_to(string(_), reply(Request, Json)),
        format("~w~n", [Json]),
        flush_output,
        fail
    ).


request(use_worlds(Certain, Variables, Weights), []) :-
    use_worlds(Certain, Variables, Weights).
request(sandbox, []) :-
    assertz(sandboxed).
request(domain_module(Shipped, Own, Seconds), Module) :-
    within(Seconds, domain_module(Shipped, Own, Module)).
request(goal_module(Domain, Rules, Seconds), Module) :-
    within(Seconds, goal_module(Domain, Rules, Module)).
request(defines(Module, Name/Arity), Defined) :-
    functor(Head, Name, Arity),
    whether(predicate_property(Module:Head, defined), Defined).
request(own_predicates(Module), Rows) :-
    findall([Name, Arity], own_predicate(Module, Name/Arity), Rows).
request(outcomes(Module, Text, Variables, Seconds), [Given, Rows]) :-
    goal_about(Variables, Text, Module, Values, Goal),
    within(Seconds,
           ( solution_masks(at_once, Values, Goal, Solutions),
             presupposed(at_once, Goal, Presupposed)
           )),
    hexadecimal(Presupposed, Given),
    findall([Data, Hex],
            ( member(Found-Mask, Solutions),
              maplist(data, Found, Data),
              hexadecimal(Mask, Hex)
            ),
            Rows).
request(looked_up(Module, Text, Seconds), Facts) :-
    goal_about([], Text, Module, _, Goal),
    within(Seconds, looked_up(Goal, Found)),
    maplist(data, Found, Facts).
request(proof(Module, Text, World, Seconds), Rows) :-
    checked_goal(Text, Module, Goal, Bindings),
    (   within(Seconds, proof(World, Module:Goal, Steps))
    ->  maplist(name_variable, Bindings),
        maplist(step_row(Module), Steps, Rows)
    ;   Rows = []
    ).
request(next_choices(Module, Text, Method, Paths, Seconds), Rows) :-
    goal_about([], Text, Module, _, Goal),
    within(Seconds, maplist(next_choice(Goal, Method), Paths, Nexts)),
    maplist(choice_row, Nexts, Rows).
request(query(Module, Text, Method, Seconds), [Names, Rows]) :-
    checked_goal(Text, Module, Goal, Bindings),
    reported(Bindings, Reported),
    maplist(binding, Reported, Names, Values),
    within(Seconds,
           ( solution_masks(Method, Values, Module:Goal, Solutions),
             presupposed(Method, Module:Goal, Given)
           )),
    weights_within(Given, Weights),
    maplist(row(Weights), Solutions, Rows).
request(values(Module, Text, Variables, Seconds), Rows) :-
    goal_about(Variables, Text, Module, Values, Goal),
    within(Seconds, probabilities(Values, Goal, Solutions)),
    findall([Found, Probability], member(Found-Probability, Solutions), Rows).
request(scan(Module, Text, Variables, Sent, Scenes, Seconds), Result) :-
    goal_about(Variables, Text, Module, Values, Goal),
    timed_out_as(Seconds, scan(Values, Goal, Sent, Scenes, Seconds, Result)).

checked_goal(Text, Module, Goal, Bindings) :-
    read_goal(Text, Module, Goal, Bindings),
    (   sandboxed
    ->  confine(Module:Goal)
    ;   true
    ).

%   Values are the goal's variables of those Names, or `true` for one that it lacks.

goal_about(Names, Text, Module, Values, Module:Goal) :-
    checked_goal(Text, Module, Goal, Bindings),
    maplist(bound_in(Bindings), Names, Values).

bound_in(Bindings, Name, Value) :-
    (   memberchk(Name=Value, Bindings)
    ->  true
    ;   Value = true
    ).

hexadecimal(Mask, Hex) :-
    format(string(Hex), "~16r", [Mask]).

within(Seconds, Goal) :-
    timed_out_as(Seconds, call_with_time_limit(Seconds, Goal)).

timed_out_as(Seconds, Goal) :-
    catch(Goal, time_limit_exceeded, throw(timeout(Seconds))).

binding(Name=Value, Name, Value).

row(Weights, Masked, [Solution, Probability]) :-
    weighed(Weights, Masked, Solution-Probability).

name_variable(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).

step_row(Module, step(Goal, Probability, Steps), [Text, Data, Probability, Rows]) :-
    term_variables(Goal, Unnamed),
    maplist(=('$VAR'('_')), Unnamed),
    format(string(Text), "~W", [Goal, [quoted(true), numbervars(true), spacing(next_argument), module(Module)]]),
    data(Goal, Data),
    maplist(step_row(Module), Steps, Rows).

choice_row(solved, solved).
choice_row(failed, failed).
choice_row(choice(Name, Offers), [Data, Rows]) :-
    data(Name, Data),
    findall([ValueData, Prior, Pairs],
            ( member(offer(Value, Prior, Features), Offers),
              data(Value, ValueData),
              findall([Feature, Amount], member(Feature-Amount, Features), Pairs)
            ),
            Rows).

%   A term in full: a compound becomes [Name|Arguments], and a list ["[]"|Items].

data(Term, Data) :-
    (   is_list(Term)
    ->  maplist(data, Term, Items),
        Data = ["[]"|Items]
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(data, Arguments, Items),
        Data = [Name|Items]
    ;   Data = Term
    ).

%   Lists and numbers stay what they are; any other term becomes its text.

json(Term) :-
    (   ( integer(Term) ; float(Term), abs(Term) < inf )
    ->  write(Term)
    ;   is_list(Term)
    ->  put_char('['),
        foldl(element, Term, '', _),
        put_char(']')
    ;   ( atom(Term) ; string(Term) )
    ->  json_string(Term)
    ;   \+ \+ ( copy_term_nat(Term, Plain),
                numbervars(Plain, 0, _, [singletons(true)]),
                format(string(Text), "~q", [Plain]),
                json_string(Text)
              )
    ).

element(Term, Separator, ',') :-
    write(Separator),
    json(Term).

json_string(Text) :-
    (   split_string(Text, "\\\"\n", "", [_]),
        \+ sub_string(Text, _, _, _, "\0\")
    ->  format('"~w"', [Text])
    ;   string_codes(Text, Codes),
        put_char('"'),
        maplist(json_code, Codes),
        put_char('"')
    ).

json_code(Code) :-
    (   memberchk(Code, `\\"\n\0\`)
    ->  format("\\u~|~`0t~16r~4+", [Code])
    ;   put_code(Code)
    ).

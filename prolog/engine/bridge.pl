:- module(bridge,
          [ reply/2
          ]).
:- use_module(library(apply)).
:- use_module(library(http/json), [json_write/3]).
:- use_module(library(lists)).
:- use_module(choices).
:- use_module(errors).
:- use_module(escapes).
:- use_module(goals).
:- use_module(inference).
:- use_module(quantifiers).
:- use_module(scanning).
:- use_module(worlds).
:- set_prolog_flag(optimise, true).
:- autoload(confinement, [confine/1]).
:- autoload(places, [of_a_place/3, tallied/5]).
:- autoload(proofs, [proof/3]).
:- autoload(sources, [companion/2, in_named_modules/1]).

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

%!  reply(+Request:text, -Json:string) is det.
%
%   Json is ["ok", Result], or "timeout", "undecided" or "error" with a text.

reply(Text, Json) :-
    catch(escapable(( b_setval(replying, true),
                      term_string(Request, Text, [module(bridge)]),
                      request(Request, Result),
                      plain([ok, Result], Reply),
                      b_setval(replying, false)
                    )),
          Error,
          failure(Error, Reply)),
    with_output_to(string(Json), json_write(current_output, Reply, [width(0)])).

%   Python sends this signal on Ctrl-C. It may arrive after the request is done.

interrupt :-
    (   nb_current(replying, true)
    ->  escape(interrupted)
    ;   true
    ).

failure(Error, [Status, Text]) :-
    (   Error = undecided(_, _, _)
    ->  Status = undecided
    ;   lifting:forget_rules,           % some may be half done
        (   ( Error = timeout(_) ; Error = recursing(timeout(_), _) )
        ->  Status = timeout
        ;   Status = error
        )
    ),
    error_text(Error, Text).

request(use_worlds(Certain, Variables, Weights), []) :-
    use_worlds(Certain, Variables, Weights).
request(load_draws(First, Count, Draws), []) :-
    load_draws(First, Count, Draws).
request(sandbox, []) :-
    assertz(sandboxed).
request(domain_module(Shipped, Own, Seconds), Layer) :-
    within(Seconds, domain_module(Shipped, Own, Module)),
    layer_row(Own, Module, Layer).
request(goal_module(Domain, Rules, Seconds), Layer) :-
    within(Seconds, goal_module(Domain, Rules, Module)),
    layer_row(Rules, Module, Layer).
request(defines(Module, Name/Arity), Defined) :-
    functor(Head, Name, Arity),
    whether(predicate_property(Module:Head, defined), Defined).
request(own_predicates(Module), Rows) :-
    findall([Name, Arity], own_predicate(Module, Name/Arity), Rows).
request(outcomes(Module, Text, Variables, Seconds), [Given, Rows]) :-
    goal_about(Variables, Text, Module, Values, Goal),
    running(Goal,
            within(Seconds,
                   ( solution_masks(at_once, Values, Goal, Solutions),
                     presupposed(at_once, Goal, Presupposed)
                   ))),
    hexadecimal(Presupposed, Given),
    findall([Data, Hex],
            ( member(Found-Mask, Solutions),
              maplist(data, Found, Data),
              hexadecimal(Mask, Hex)
            ),
            Rows).
request(looked_up(Module, Text, Seconds), Facts) :-
    goal_about([], Text, Module, _, Goal),
    running(Goal, within(Seconds, looked_up(Goal, Found))),
    maplist(data, Found, Facts).
request(proof(Module, Text, World, Seconds), Rows) :-
    checked_goal(Text, Module, Goal, Bindings),
    (   running(Module:Goal, within(Seconds, proof(World, Module:Goal, Steps)))
    ->  maplist(name_variable, Bindings),
        maplist(step_row(Module), Steps, Rows)
    ;   Rows = []
    ).
request(next_choices(Module, Text, Method, Paths, Seconds), Rows) :-
    goal_about([], Text, Module, _, Goal),
    running(Goal, within(Seconds, maplist(next_choice(Goal, Method), Paths, Nexts))),
    maplist(choice_row, Nexts, Rows).
request(query(Module, Text, Method, Seconds), [Names, Rows]) :-
    checked_goal(Text, Module, Goal, Bindings),
    reported(Bindings, Reported),
    maplist(binding, Reported, Names, Values),
    running(Module:Goal,
            within(Seconds,
                   ( solution_masks(Method, Values, Module:Goal, Solutions),
                     presupposed(Method, Module:Goal, Given)
                   ))),
    weights_within(Given, Weights),
    maplist(row(Weights), Solutions, Rows).
request(values(Module, Text, Variables, Seconds), Rows) :-
    goal_about(Variables, Text, Module, Values, Goal),
    running(Goal, within(Seconds, probabilities(Values, Goal, Solutions))),
    findall([Found, Probability], member(Found-Probability, Solutions), Rows).
request(tallied(Module, Text, _), [Texts, Limits, Within]) :-
    read_goal(Text, Module, Goal, Bindings),
    reported(Bindings, Reported),
    maplist(binding, Reported, _, Results),
    of_a_place(Goal, Results, Spread),
    tallied(Spread, Counting, Counts, Limits, Verdict),
    findall(Name, ( member(Name=Result, Reported), contains_var(Result, Counting) ), Within),
    foldl(count_name, Counts, 0, _),
    maplist(name_variable, Bindings),
    maplist(goal_text(Module), [Spread, Counting, Verdict], Texts).
request(scan(Module, Text, Variables, Sent, Scenes, Seconds), Result) :-
    goal_about(Variables, Text, Module, Values, Goal),
    running(Goal, scan(Values, Goal, Sent, Scenes, Seconds, Result)).

layer_row(none, Module, [Module, [], no]).
layer_row(_-_, Module, [Module, Files, Named]) :-
    findall(File, companion(Module, File), Files),
    whether(in_named_modules(Module), Named).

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

%   Work runs the user's Goal.

running(Module:Goal, Work) :-
    nb_setval(ran_natively, false),
    catch(call_cleanup(once(Work), tidy(Module)), Error, stopped(Error, Module:Goal)).

tidy(Module) :-
    (   nb_getval(ran_natively, true)
    ->  forget_new_predicates(Module)
    ;   true
    ).

stopped(Error, Goal) :-
    (   ( Error = timeout(_) ; Error = error(resource_error(_), _) ),
        catch(untabled_recursion(Goal, Indicator), error(_, _), fail)
    ->  throw(recursing(Error, Indicator))
    ;   throw(Error)
    ).

binding(Name=Value, Name, Value).

row(Weights, Masked, [Solution, Probability]) :-
    weighed(Weights, Masked, Solution-Probability).

count_name('$VAR'(Name), Number, Next) :-
    atom_concat('_Count', Number, Name),
    Next is Number+1.

name_variable(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).

goal_text(Module, Goal, Text) :-
    term_variables(Goal, Unnamed),
    maplist(=('$VAR'('_')), Unnamed),
    format(string(Text), "~W", [Goal, [quoted(true), numbervars(true), spacing(next_argument), module(Module)]]).

step_row(Module, step(Goal, Probability, Steps), [Text, Data, Probability, Rows]) :-
    goal_text(Module, Goal, Text),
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

plain(Term, Plain) :-
    (   ( atom(Term) ; string(Term) ; integer(Term) ; float(Term), abs(Term) < inf )
    ->  Plain = Term
    ;   is_list(Term)
    ->  maplist(plain, Term, Plain)
    ;   copy_term_nat(Term, Copy),
        numbervars(Copy, 0, _, [singletons(true)]),
        format(string(Plain), "~q", [Copy])
    ).

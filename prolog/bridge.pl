:- module(bridge,
          [ reply/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(time)).
:- use_module(goals).
:- use_module(inference).
:- use_module(kinds).
:- use_module(scanning).
:- use_module(worlds).

/** <module> Requests from Python

Crossing is slow, so each request crosses once, and its whole result goes back as
one JSON string.
*/

:- multifile
    goals:replaced/2.

goals:replaced(halt, throw(error(permission_error(halt, process, python), _))).
goals:replaced(halt(_), throw(error(permission_error(halt, process, python), _))).

%!  reply(+Request, -Json:string) is det.
%
%   Json is ["ok", Result], ["timeout", Seconds] or ["error", Text].

reply(Request, Json) :-
    catch(( request(Request, Result),
            Reply = [ok, Result]
          ),
          Error,
          failure(Error, Reply)),
    with_output_to(string(Json), json(Reply)).

failure(timeout(Seconds), [timeout, Seconds]) :-
    !.
failure(Error, [error, Text]) :-
    error_text(Error, Text).

request(use_worlds(Certain, Variables, Weights), []) :-
    use_worlds(Certain, Variables, Weights).
request(goal_module(Rules, Seconds), Module) :-
    within(Seconds, goal_module(Rules, Module)).
request(query(Module, Text, Method, Seconds), [Names, Rows]) :-
    read_goal(Text, Module, Goal, Bindings),
    reported(Bindings, Reported),
    maplist(binding, Reported, Names, Values),
    within(Seconds, solution_masks(Method, Values, Module:Goal, Solutions)),
    world_weights(Weights),
    maplist(row(Weights), Solutions, Rows).
request(values(Module, Text, Favoured, Seconds), [Rows, Any]) :-
    term_string(Value-Goal, Text, [module(Module)]),
    within(Seconds, solution_masks(at_once, Value, Module:Goal, Solutions)),
    world_weights(Plain),
    foldl(favour(Module), Favoured, Plain, Weights),
    maplist(row(Plain, Weights), Solutions, Rows),
    foldl(joined, Solutions, 0, Union),
    mask_weight(Weights, Union, Any).
request(scan(Module, Text, Variable, Sent, Scenes, Seconds), Result) :-
    read_goal(Text, Module, Goal, Bindings),
    (   memberchk(Variable=Value, Bindings)
    ->  true
    ;   Value = true
    ),
    timed_out_as(Seconds, scan(Value, Module:Goal, Sent, Scenes, Seconds, Result)).
request(taxonomy, [Kinds, Names]) :-
    findall([Class, Kind], kind_of(Class, Kind), Kinds),
    findall([Class, Name], passes_for(Class, Name), Names).

within(Seconds, Goal) :-
    timed_out_as(Seconds, call_with_time_limit(Seconds, Goal)).

timed_out_as(Seconds, Goal) :-
    catch(Goal, time_limit_exceeded, throw(timeout(Seconds))).

binding(Name=Value, Name, Value).

row(Weights, Masked, [Solution, Probability]) :-
    weighed(Weights, Masked, Solution-Probability).

row(Plain, Weights, Solution-Mask, [Solution, Probability, Support]) :-
    mask_weight(Weights, Mask, Probability),
    mask_weight(Plain, Mask, Support).

joined(_-Mask, Before, Union) :-
    Union is Before \/ Mask.

favour(Module, Text-Factor, Before, Weights) :-
    term_string(Goal, Text, [module(Module)]),
    solution_masks(at_once, [], Module:Goal, Solutions),
    foldl(joined, Solutions, 0, Mask),
    favouring(Mask, Factor, Before, Weights).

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
    (   split_string(Text, "\\\"", "", [_])
    ->  format('"~w"', [Text])
    ;   string_codes(Text, Codes),
        put_char('"'),
        maplist(json_code, Codes),
        put_char('"')
    ).

json_code(Code) :-
    (   memberchk(Code, `\\"\0\`)
    ->  format("\\u~|~`0t~16r~4+", [Code])
    ;   put_code(Code)
    ).

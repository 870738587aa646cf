:- module(bridge,
          [ reply/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(time)).
:- use_module(goals).
:- use_module(inference).
:- use_module(lifting).
:- use_module(rooms).

/** <module> Requests from Python

Crossing is slow, so each request crosses once, and its whole result goes back as
one JSON string.
*/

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
request(goal_module(File, Seconds), Module) :-
    within(Seconds, goal_module(File, Module)).
request(query(Module, Text, Method, Seconds), [Names, Rows]) :-
    read_goal(Text, Module, Goal, Bindings),
    reported(Bindings, Reported),
    maplist(binding, Reported, Names, Values),
    within(Seconds, probabilities(Method, Values, Module:Goal, Solutions, _)),
    maplist(row, Solutions, Rows).
request(values(Module, Text, Seconds), [Any, Rows]) :-
    term_string(Value-Goal, Text, [module(Module)]),
    within(Seconds, probabilities(at_once, Value, Module:Goal, Solutions, Any)),
    maplist(row, Solutions, Rows).
request(taxonomy, [Kinds, Names]) :-
    findall([Class, Kind], kind_of(Class, Kind), Kinds),
    findall([Class, Name], passes_for(Class, Name), Names).

within(Seconds, Goal) :-
    catch(call_with_time_limit(Seconds, Goal),
          time_limit_exceeded,
          throw(timeout(Seconds))).

binding(Name=Value, Name, Value).

row(Solution-Probability, [Solution, Probability]).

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

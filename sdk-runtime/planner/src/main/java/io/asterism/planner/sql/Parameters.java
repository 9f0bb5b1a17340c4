package io.asterism.planner.sql;

import io.asterism.data.ValueText;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.sql.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a statement's parameters, and replaces them with literals. A statement with calls is cut
 * up and planned from its clause values, so it cannot leave the binding to the engine.
 */
public final class Parameters {
  /** The value that a clause has for a parameter while only types are inferred. */
  public static final String STAND_IN = "1";

  private static final int MOST = 65_535;

  private final Tokens tokens;
  private final Map<Integer, Integer> numberAt = new HashMap<>();
  private final Map<String, Integer> numberOfName = new HashMap<>();
  private int count;

  public Parameters(Tokens tokens) {
    this.tokens = tokens;
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).kind() == Kind.PARAMETER) {
        int number = assignNumber(tokens.get(i));
        numberAt.put(i, number);
        count = Math.max(count, number);
      }
    }
  }

  private int assignNumber(Token parameter) {
    String label = parameter.folded().substring(1);
    if (label.isEmpty()) {
      return count + 1;
    } else if (!label.matches("[0-9]+")) {
      return numberOfName.computeIfAbsent(label, unused -> count + 1);
    } else if (label.length() > 5
        || Integer.parseInt(label) < 1
        || Integer.parseInt(label) > MOST) {
      throw parameter.error(SqlState.SYNTAX, "parameters are numbered from 1 to " + MOST);
    }
    return Integer.parseInt(label);
  }

  public int count() {
    return count;
  }

  /** Returns the number of the parameter that a token is, or -1. */
  public int numberAt(int index) {
    return numberAt.getOrDefault(index, -1);
  }

  /** Returns the number of a named parameter, or -1. */
  public int numberOf(String foldedName) {
    return numberOfName.getOrDefault(foldedName, -1);
  }

  /** Returns the statement with each parameter's value in its place. */
  public Tokens bind(List<@Nullable Object> values, Dialect dialect) {
    if (values.size() != count) {
      throw new QueryException(
          SqlState.BAD_USAGE,
          "the statement has %d parameters, but got %d values".formatted(count, values.size()));
    }
    List<Token> bound = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Integer number = numberAt.get(i);
      if (number != null) {
        bound.add(
            literal(values.get(number - 1), dialect).after(token.gap() + " ").at(token.position()));
      } else {
        // A space keeps a value from running into the word after it.
        bound.add(numberAt.containsKey(i - 1) ? token.after(" ") : token);
      }
    }
    return new Tokens(bound);
  }

  /**
   * Returns the statement from which an engine can infer types. Its parameters keep their numbers
   * when it is cut up. A function needs values for its clauses, so there each gets a stand-in.
   */
  public Tokens forInference(Dialect dialect) {
    List<Token> probe = new ArrayList<>(tokens.list());
    numberAt.forEach(
        (at, number) -> {
          String text = "$" + number;
          probe.set(at, new Token(Kind.PARAMETER, text, text, " ", tokens.get(at).position()));
        });
    for (int name = 0; name < tokens.size(); name++) {
      // A source would take a made-up value to the outside world, so it gets none.
      if (tokens.isCall(name) && tokens.get(name).kind() != Kind.SOURCE_NAME) {
        List<Call.Input> inputs = CallParser.parse(tokens, name).inputs();
        for (int at = inputs.get(inputs.size() - 1).span().to();
            at < tokens.closer(name + 1);
            at++) {
          if (numberAt.containsKey(at)) {
            probe.set(
                at,
                new Token(
                    Kind.PARAMETER,
                    dialect.string(STAND_IN),
                    STAND_IN,
                    " ",
                    tokens.get(at).position()));
          }
        }
      }
    }
    return new Tokens(probe);
  }

  private static Token literal(@Nullable Object value, Dialect dialect) {
    if (value == null) {
      return new Token(Kind.WORD, "NULL", "NULL", "", 0);
    } else if (value instanceof String text) {
      return new Token(Kind.STRING, dialect.string(text), text, "", 0);
    } else if (value instanceof TypedValue typed) {
      Object inner = typed.value();
      String text = inner == null ? "NULL" : ValueText.ofObject(inner);
      return new Token(
          inner == null ? Kind.WORD : Kind.BOUND_VALUE, dialect.literal(typed), text, "", 0);
    }
    return new Token(Kind.BOUND_VALUE, dialect.literal(value), ValueText.ofObject(value), "", 0);
  }
}

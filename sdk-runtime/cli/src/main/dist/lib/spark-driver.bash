# Runs act as a Spark driver. Spark's own launcher writes the java command, so every setting that
# spark-sql honours is honoured here. This is Bash because spark-env.sh is.
#
# bin/act calls it with the heap in megabytes, --master and --vworkers, any of which may be empty,
# then which streams are terminals, and then the user's arguments.

# Standard input and output belong to the user's SQL and its results.
export SPARK_CONF_DIR=${SPARK_CONF_DIR:-$SPARK_HOME/conf}
if [[ -z $SPARK_ENV_LOADED && -f $SPARK_CONF_DIR/spark-env.sh ]]; then
  set -a
  SPARK_ENV_LOADED=1
  . "$SPARK_CONF_DIR/spark-env.sh" </dev/null >&2
  set +a
fi
export SPARK_SCALA_VERSION=2.13

lib=${0%/*} heap=$1 master=$2 vworkers=$3 terminals=$4
shift 4

# Spark falls back on MASTER and SPARK_DRIVER_MEMORY when its configuration has neither setting.
export MASTER=${MASTER:-local[${vworkers:-*}]}
launch() {
  SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-${SPARK_MEM:-unchosen}} \
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx128m -XX:TieredStopAtLevel=1 $SPARK_LAUNCHER_OPTS \
    -cp "$SPARK_HOME/jars/*" org.apache.spark.launcher.Main org.apache.spark.deploy.SparkSubmit \
    --deploy-mode client --conf spark.api.mode=classic ${master:+--master "$master"} \
    ${heap:+--driver-memory "${heap}m"} --class io.asterism.cli.Act spark-internal </dev/null
}

# The launcher prints a line that ends in NUL, and then the command, with NUL after each word.
words=()
{
  IFS= read -r -d '' notices && read -r
  printf %s "$notices" >&2
  while IFS= read -r -d '' word; do words+=("$word"); done
} < <(launch)
((${#words[@]} > 0)) || exit 1

# These come first, so that Spark's settings override them. The shell carries a logger that discards
# everything, and Spark's must win.
defaults=(-Dslf4j.provider=org.apache.logging.slf4j.SLF4JServiceProvider -Dslf4j.internal.verbosity=WARN)
[[ -f $SPARK_CONF_DIR/log4j2.properties ]] || defaults+=(-Dlog4j2.configurationFile="$lib/spark-log.properties")
[[ "${words[*]} $ACT_JAVA_OPTS $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS" =~ -XX:\+Use[[:alnum:]]+GC ]] ||
  defaults+=(-XX:+UseParallelGC -XX:GCTimeRatio=19 -XX:TLABSize=128k)

line_editor=$(printf '%s:' "$lib"/jline-*.jar)
set -f
command=() previous=
for word in "${words[@]}"; do
  # Spark's libraries win over the shell's, except for its line editor.
  [[ $previous != -cp ]] || word=$line_editor$word:$lib/asterism-spark-all.jar:$lib/act.jar
  case $word in
    -Xmxunchosen) command+=(-XX:MaxRAMPercentage=50) ;;
    -cp) command+=("${defaults[@]}" -cp) ;;
    org.apache.spark.deploy.SparkSubmit)
      command+=(-Dact.spark=true -Dact.terminals="$terminals" $ACT_JAVA_OPTS io.asterism.spark.Submit)
      ;;
    *) command+=("$word") ;;
  esac
  previous=$word
done

# The user's arguments bypass the launcher, which would drop carriage returns from them.
exec "${command[@]}" "$@"

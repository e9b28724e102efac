# Finishes two tasks, asks about one, and stays at work on the others.
cat >/dev/null
case $DWP_TASK in
T-slug)
  cat >slug.js <<'JS'
exports.slug = (title) =>
  title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
JS
  echo "slug() drops accents, and joins the words with hyphens." ;;
T-unique)
  cat >unique.js <<'JS'
exports.unique = (slug, taken) => {
  let found = slug;
  for (let count = 2; taken.has(found); count++) found = `${slug}-${count}`;
  return found;
};
JS
  echo "A slug that is taken gets -2, -3 and so on." ;;
T-redirects)
  dwp escalate --class C3 --question "Should /post?id=42 redirect for good (301), or for now (302)? Browsers cache a 301." >/dev/null
  echo "The old ids are mapped. One choice is yours." ;;
T-routes)
  printf '%s\n' "> Read slug.js" "> Read unique.js" "Posts are found by id today. I will index them by slug." "> Write routes.js" "> Bash node --test"
  sleep 600 ;;
T-feed)
  printf '%s\n' "> Grep post.id" "> Read slug.js" "The guid must not change, or readers see every post twice." "> Write feed.js" "> Bash node --test"
  sleep 600 ;;
esac

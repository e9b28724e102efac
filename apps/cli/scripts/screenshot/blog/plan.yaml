name: readable URLs
goal: Give every post a unique, readable URL, and keep the old links working.
unattended: true
parallel: true
tasks:
  - { id: slug, title: Turn a title into a slug, touches: [slug.js], check: node slug.js }
  - { id: unique, title: Keep slugs unique, after: [slug], touches: [unique.js], check: node unique.js }
  - {
      id: redirects,
      title: Redirect the old links,
      after: [slug],
      touches: [redirects.js],
      check: node redirects.js,
    }
  - { id: routes, title: Serve posts by slug, after: [unique], touches: [routes.js], check: node routes.js }
  - { id: feed, title: Use slugs in the feed, after: [unique], touches: [feed.js], check: node feed.js }
  - {
      id: sitemap,
      title: Write the sitemap,
      after: [routes, feed],
      touches: [sitemap.js],
      check: node sitemap.js,
    }

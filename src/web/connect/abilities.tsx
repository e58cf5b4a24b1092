// What each kind of access allows, in words for a person. A test holds these lists to the tools.

export function ReadAbilities() {
  return (
    <ul>
      <li>
        see all your Games and those that you edit, drafts included, with their settings and lists
        of versions
      </li>
      <li>read their leaderboards and your players' reports</li>
    </ul>
  );
}

export function WriteAbilities() {
  return (
    <ul>
      <li>create, change, publish and unpublish Games in your name</li>
      <li>
        <strong>delete your Games for good</strong>, with your players' saves and scores
      </li>
      <li>delete old versions, leaderboards, achievements and single scores</li>
      <li>sell things in your Games, and set their prices</li>
      <li>choose who may play, embed and remix them</li>
      <li>invite other people to edit them</li>
      <li>read their code and statistics, and test them</li>
      <li>answer your players' reports</li>
    </ul>
  );
}
